import Database from "better-sqlite3";
import { Known } from "../commit/known.ts";
import type { ReportMigration } from "../migrations/steps.ts";
import { storeUnavailable } from "../problems.ts";
import type { Answer, Command } from "../rules/index.ts";
import { prepareCommit } from "./commit.ts";
import { copyOnline } from "./copy-online.ts";
import { openFile } from "./file.ts";

export interface QueryResult {
  rows: unknown[];
  changes: number;
}

/** All that is asked of the open file, by one caller at a time, on this thread or from another. */
export interface Connection {
  /** Inside a transaction, it is committed only with that. */
  commit(commands: Command[], now: number): Promise<Answer[]>;
  query(sql: string, parameters: readonly unknown[]): Promise<QueryResult>;
  /** The one exception: other calls are served while this one is under way. */
  copyTo(file: string): Promise<void>;
  close(): Promise<void>;
}

/** Failures of the disk or the file, for which no command is to blame. */
const UNAVAILABLE = /^SQLITE_(FULL|IOERR|NOMEM|CANTOPEN|READONLY|CORRUPT|NOTADB|BUSY)/;

/** Works on the calling thread, and blocks it for each commit. */
export function connect(path: string, report?: ReportMigration): Connection {
  const db = openFile(path, report);
  const commitWith = prepareCommit(db);
  let known = new Known();

  function commit(commands: Command[], now: number): Answer[] {
    const before = known;
    // Unless it is surely committed, nothing is known afterwards.
    known = new Known();
    const answers = commitWith(commands, now, before);
    if (!db.inTransaction) known = before;
    return answers;
  }

  function query(sql: string, parameters: readonly unknown[]): QueryResult {
    // SQLite rolls back by itself when the disk fails, and would then refuse to do it again.
    if (sql === "rollback" && !db.inTransaction) return { rows: [], changes: 0 };
    const statement = db.prepare(sql);
    if (!statement.readonly) known = new Known();
    if (statement.reader) return { rows: statement.all(parameters), changes: 0 };
    return { rows: [], changes: statement.run(parameters).changes };
  }

  return {
    commit: (commands, now) => explaining(() => commit(commands, now)),
    query: (sql, parameters) => explaining(() => query(sql, parameters)),
    copyTo: (file) => explaining(() => copyOnline(db, file)),
    close: () => explaining(() => void db.close()),
  };
}

async function explaining<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const isUnavailable = error instanceof Database.SqliteError && UNAVAILABLE.test(error.code);
    throw isUnavailable ? storeUnavailable(error.message) : error;
  }
}
