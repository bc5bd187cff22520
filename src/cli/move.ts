import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { count } from "../core/text.ts";
import type { MoveProgress } from "../store/move.ts";
import { databaseOption, dataOption, examples } from "./options.ts";
import { print, printMigration } from "./output.ts";

export function addMove(program: Command): void {
  program
    .command("move")
    .description("move a stopped SQLite installation to PostgreSQL")
    .addOption(dataOption())
    .addOption(databaseOption("where to move it; its schema must hold no events").makeOptionMandatory())
    .addHelpText("after", examples("move --data /var/lib/onceflow --database postgres://onceflow@db.example.com/ops"))
    .action(move);
}

async function move(options: { data: string; database: string }): Promise<void> {
  const { moveToPostgres } = await import("../store/move.ts");
  await moveToPostgres(options.data, options.database, progressLines(), printMigration);
  print("Moved. Start the service with the same database URL. The data folder is kept, and closed to use.");
  const snapshots = resolve(options.data, "snapshots");
  if (!existsSync(snapshots)) return;
  print(
    `The snapshots of files are not moved. Set snapshots to { type: folder, path: ${JSON.stringify(snapshots)} }, ` +
      "or copy that folder whole to a share that every node can read, and name that.",
  );
}

/** On a terminal, each table has one line that is rewritten as it counts up. Elsewhere, a line is added every 10%. */
function progressLines(): (progress: MoveProgress) => void {
  const { isTTY } = process.stderr;
  let shown = "";
  return ({ table, verified, total }) => {
    if (total === 0) return;
    const isDone = verified === total;
    const step = `${table} ${isDone ? "done" : Math.floor((verified / total) * (isTTY ? 100 : 10))}`;
    if (step === shown) return;
    shown = step;
    const line = `${table}: ${verified} of ${count(total, "row")} copied and verified`;
    process.stderr.write(isTTY ? `\r${line}${isDone ? "\n" : ""}` : `${line}\n`);
  };
}
