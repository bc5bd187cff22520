import { mkdir, rm } from "node:fs/promises";
import type { Clock } from "../../core/clock.ts";
import { Problem } from "../../core/problem.ts";
import type { Engine } from "../engine.ts";
import type { ReportMigration } from "../migrations/steps.ts";
import { backupFolder, databaseFile, refuseIfMoved } from "./data-folder.ts";
import { sqliteEngine } from "./engine.ts";
import { ThreadConnection } from "./thread-connection.ts";

export async function openSqlite(dataFolder: string, clock: Clock, report?: ReportMigration): Promise<Engine> {
  refuseIfMoved(dataFolder);
  // The folder holds payloads, so it is for its owner alone.
  await mkdir(dataFolder, { recursive: true, mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
    throw new Problem({
      code: "data-folder-unusable",
      problem: `The data folder ${dataFolder} cannot be made (${error.code}).`,
      mend: "Choose a folder that this user may write to with --data.",
    });
  });
  const connection = await ThreadConnection.open(databaseFile(dataFolder), report);
  // A crash during a backup leaves a copy of every payload, which no retention or erasure would reach.
  await rm(backupFolder(dataFolder), { recursive: true, force: true });
  return sqliteEngine(connection, clock);
}
