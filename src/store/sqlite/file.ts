import Database from "better-sqlite3";
import { Problem } from "../../core/problem.ts";
import { isOlderFormat, type ReportMigration, statementsFrom } from "../migrations.ts";
import { newerFormat } from "../problems.ts";
import { FORMAT } from "../schema/index.ts";

/** "Once" in ASCII. It marks the file as ours. */
const APPLICATION_ID = 0x4f6e6365;

/** Opens the file for this process alone and brings it to the current format. */
export function openFile(path: string, report?: ReportMigration): Database.Database {
  let db: Database.Database | undefined;
  try {
    db = new Database(path, { timeout: 0 });
    // The operating system holds this lock until the process ends, however it ends, so it can never be stale.
    db.pragma("locking_mode = exclusive");
    const format = readFormat(db, path);
    db.pragma("journal_mode = wal");
    db.pragma("synchronous = full");
    // Overwrites deleted data. Turning this on only for an erasure would miss the copies that earlier changes left in
    // the file's free space.
    db.pragma("secure_delete = on");
    db.pragma("temp_store = memory");
    // The page cache is kept small: a larger cache makes each commit slower, and the operating system caches the same
    // pages anyway.
    db.pragma("cache_size = -2000");
    // The log is copied into the file after every 16MB instead of the default 4MB, so a page that many commits change
    // is copied less often.
    db.pragma("wal_autocheckpoint = 4000");
    db.pragma(`journal_size_limit = ${32 * 2 ** 20}`);
    migrate(db, format, report);
    // No other process can have the file open, so the workers that held leases are gone, and their leases are ended.
    db.exec("update leases set held_until = 0");
    return db;
  } catch (error) {
    db?.close();
    throw error instanceof Database.SqliteError ? explain(error, path) : error;
  }
}

export function readFormat(db: Database.Database, path: string): number {
  const isEmpty = db.prepare("select 1 from sqlite_schema").get() === undefined;
  if (!isEmpty && db.pragma("application_id", { simple: true }) !== APPLICATION_ID) {
    throw new Problem({
      code: "foreign-database",
      problem: `${path} is a SQLite database that Onceflow did not make. Nothing was changed.`,
      mend: "Choose another data folder with --data.",
    });
  }
  const format = Number(db.pragma("user_version", { simple: true }));
  if (format > FORMAT) throw newerFormat(path, format, FORMAT);
  return format;
}

function migrate(db: Database.Database, format: number, report?: ReportMigration): void {
  db.transaction(() => {
    for (const statement of statementsFrom(format, "sqlite", report)) db.exec(statement);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${FORMAT}`);
  }).exclusive();
  // Shrinks the write-ahead log, which has grown to hold all that the migration wrote.
  if (isOlderFormat(format)) db.pragma("wal_checkpoint(truncate)");
}

function explain({ code, message }: InstanceType<Database.SqliteError>, path: string): Problem {
  if (code.startsWith("SQLITE_BUSY")) {
    return new Problem({
      code: "data-folder-in-use",
      problem: `Another process is using ${path}.`,
      mend: "Stop it, or choose another data folder with --data.",
    });
  }
  if (code.startsWith("SQLITE_CORRUPT") || code === "SQLITE_NOTADB") {
    return new Problem({
      code: "database-damaged",
      problem: `${path} is damaged (${message}). Nothing was changed.`,
      mend: 'Restore the data folder from a backup, or salvage a copy of it with ".recover" in the sqlite3 shell.',
    });
  }
  return new Problem({
    code: "data-folder-unusable",
    problem: `${path} cannot be opened (${message}).`,
    mend: "Check that this user may write to the folder and that its disk has room.",
  });
}
