import Database from "better-sqlite3";
import { QueueCache } from "../commit/known.ts";
import type { ReportMigration } from "../migrations/steps.ts";
import { storeUnavailable } from "../problems.ts";
import type { CommandAnswer, StoreCommand } from "../rules/index.ts";
import { prepareCommit } from "./commit.ts";
import { copyOnline } from "./copy-online.ts";
import { openFile } from "./file.ts";

export interface SqliteResult {
  rows: unknown[];
  changes: number;
}

/** All that is asked of the open file, by one caller at a time, on this thread or from another. */
export interface SqliteConnection {
  /** Inside a transaction, it is committed only with that. */
  commit(commands: StoreCommand[], now: number): Promise<CommandAnswer[]>;
  query(sql: string, parameters: readonly unknown[]): Promise<SqliteResult>;
  /** The one exception: other calls are served while this one is under way. */
  copyTo(file: string): Promise<void>;
  close(): Promise<void>;
}

/** Failures of the disk or the file, for which no command is to blame. */
const UNAVAILABLE = /^SQLITE_(FULL|IOERR|NOMEM|CANTOPEN|READONLY|CORRUPT|NOTADB|BUSY)/;

/** Works on the calling thread, and blocks it for each commit. */
export function connect(path: string, report?: ReportMigration): SqliteConnection {
  const db = openFile(path, report);
  const commitWith = prepareCommit(db);
  let known = new QueueCache();

  function commit(commands: StoreCommand[], now: number): CommandAnswer[] {
    const before = known;
    // Unless it is surely committed, nothing is known afterwards.
    known = new QueueCache();
    const answers = commitWith(commands, now, before);
    if (!db.inTransaction) known = before;
    return answers;
  }

  function query(sql: string, parameters: readonly unknown[]): SqliteResult {
    // SQLite rolls back by itself when the disk fails, and would then refuse to do it again.
    if (sql === "rollback" && !db.inTransaction) return { rows: [], changes: 0 };
    const statement = db.prepare(sql);
    if (!statement.readonly) known = new QueueCache();
    if (statement.reader) return { rows: statement.all(parameters), changes: 0 };
    return { rows: [], changes: statement.run(parameters).changes };
  }

  return {
    commit: (commands, now) => translatingErrors(() => commit(commands, now)),
    query: (sql, parameters) => translatingErrors(() => query(sql, parameters)),
    copyTo: (file) => translatingErrors(() => copyOnline(db, file)),
    close: () => translatingErrors(() => void db.close()),
  };
}

async function translatingErrors<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const isUnavailable = error instanceof Database.SqliteError && UNAVAILABLE.test(error.code);
    throw isUnavailable ? storeUnavailable(error.message) : error;
  }
}
