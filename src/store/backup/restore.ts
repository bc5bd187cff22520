import { createWriteStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, relative, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import Database from "better-sqlite3";
import { systemClock } from "../../core/clock.ts";
import type { SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { copyToPostgres } from "../move.ts";
import { openBackend, type StoreLocation } from "../open.ts";
import { sqliteBackend } from "../sqlite/backend.ts";
import { connect } from "../sqlite/connection.ts";
import { databaseFile } from "../sqlite/data-folder.ts";
import { readFormat } from "../sqlite/file.ts";
import { Restores } from "../upkeep/restores.ts";
import { type BackupContents, damagedBackup, notABackup, readSeal, unsealed } from "./seal.ts";
import { unpackSnapshots } from "./snapshots.ts";

interface RestoreOptions extends StoreLocation {
  actor: string;
  /** Where to put the file snapshots. It is called only if the backup holds some. Without it, they are not restored. */
  storage?: (() => Promise<SnapshotStorage>) | undefined;
}

interface RestoreResult {
  takenAt: number | undefined;
  contents: BackupContents;
}

/**
 * A fresh volume comes with `lost+found`. `snapshots` may have been put back by hand, or by an earlier try at
 * restoring.
 */
const ALLOWED_IN_EMPTY_FOLDER = ["lost+found", "snapshots"];

/**
 * Restores a backup into an empty data folder or schema. The data is first checked, and its routes paused, in a staging
 * folder, so that it arrives whole or not at all.
 */
export async function restore(backup: string, options: RestoreOptions): Promise<RestoreResult> {
  const { dataFolder, databaseUrl, actor, clock = systemClock } = options;
  if (databaseUrl === undefined) {
    await mkdir(dataFolder, { recursive: true, mode: 0o700 });
    await refuseUnlessEmpty(dataFolder);
  }
  const staging = await mkdtemp(join(databaseUrl === undefined ? dataFolder : tmpdir(), "restoring-"));
  try {
    const file = databaseFile(staging);
    await pipeline(unsealed(backup), createWriteStream(file, { mode: 0o600 }));
    await flush(file);
    checkDatabase(file, backup);
    const { contents } = await readSeal(backup);

    const backend = sqliteBackend(connect(file, options.reportMigration), clock);
    const restores = new Restores(backend);
    let takenAt: number | undefined;
    try {
      takenAt = await restores.lastBackupAt();
      await restores.mark({ actor, takenAt });
      // Only the database file is taken from the staging folder, so the routes' pauses must first be moved into it from
      // the write-ahead log. `scrub` does that.
      await backend.scrub();
    } finally {
      await backend.close();
    }

    // Snapshots are restored before the database, so that no event ever names a snapshot that is still missing.
    const storage = contents.snapshotBytes > 0 ? await options.storage?.() : undefined;
    if (storage && databaseUrl !== undefined) await refuseIfInUse(options);
    if (storage) await unpackSnapshots(backup, contents, storage);

    if (databaseUrl === undefined) {
      // Checked a second time, since a service may have been started on the folder meanwhile.
      const [storageFolder = ""] = storage ? relative(dataFolder, storage.location).split(sep) : [];
      await refuseUnlessEmpty(dataFolder, [basename(staging), storageFolder]);
      await rename(file, databaseFile(dataFolder));
      if (process.platform !== "win32") await flush(dataFolder, "r");
    } else {
      await copyToPostgres(file, databaseUrl);
    }
    return { takenAt, contents };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/**
 * Pauses all routes of data that was restored by other means, such as pg_restore or a disk image. Gives the routes'
 * names.
 */
export async function markRestored({ actor, ...location }: RestoreOptions): Promise<string[]> {
  if (location.databaseUrl === undefined && !existsSync(databaseFile(location.dataFolder))) throw nothingThere();
  const backend = await openBackend(location);
  try {
    // A store that was ever started has an API token. Without this check, a mistyped schema name would pause a new,
    // empty store and leave the real one running.
    if (!(await backend.sql.selectFrom("tokens").select("name").limit(1).executeTakeFirst())) throw nothingThere();
    return await new Restores(backend).mark({ actor, takenAt: undefined });
  } finally {
    await backend.close();
  }
}

function checkDatabase(file: string, backup: string): void {
  const db = new Database(file);
  try {
    if (readFormat(db, backup) === 0) throw notABackup(backup);
    if (db.pragma("integrity_check(1)", { simple: true }) !== "ok") throw damagedBackup(backup, "its tables disagree");
  } catch (error) {
    if (error instanceof Problem && error.code === "foreign-database") throw notABackup(backup);
    throw error instanceof Database.SqliteError ? damagedBackup(backup, error.message) : error;
  } finally {
    db.close();
  }
}

async function flush(path: string, flags = "r+"): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

async function refuseUnlessEmpty(dataFolder: string, ours: string[] = []): Promise<void> {
  const other = (await readdir(dataFolder)).find((name) => ![...ours, ...ALLOWED_IN_EMPTY_FOLDER].includes(name));
  if (other === undefined) return;
  throw new Problem({
    code: "data-folder-not-empty",
    problem: `The data folder ${dataFolder} is not empty: it holds ${other}. Nothing was changed.`,
    mend: "Stop the service and move the folder aside, or name a new one with --data.",
  });
}

/**
 * Refuses a schema that holds events. `copyToPostgres` would too, but only after the snapshots had been written to a
 * running installation's storage.
 */
async function refuseIfInUse(location: StoreLocation): Promise<void> {
  const backend = await openBackend(location);
  const events = backend.sql.selectFrom("events").select("seq").limit(1);
  if (!(await events.executeTakeFirst().finally(() => backend.close()))) return;
  throw new Problem({
    code: "database-not-empty",
    problem: "That schema holds events already. Nothing was changed.",
    mend: "Name an empty one with --database.",
  });
}

function nothingThere(): Problem {
  return new Problem({
    code: "nothing-restored",
    problem: "There is no Onceflow data in that place, so nothing was paused.",
    mend: "Name the restored data as the service will, with --data or --database.",
  });
}
