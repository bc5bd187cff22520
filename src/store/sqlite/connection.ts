import { open } from "node:fs/promises";
import Database from "better-sqlite3";
import { getOrMake } from "../../core/collections.ts";
import { QueueCache } from "../commit/cache.ts";
import { Draft } from "../commit/draft.ts";
import { columnsOf, onConflict, type TableChange } from "../commit/draft-rows.ts";
import type { ReadRows, RowQuery } from "../commit/queries.ts";
import type { ReportMigration } from "../migrations.ts";
import { storeUnavailable } from "../problems.ts";
import { type CommandAnswer, decide, type StoreCommand } from "../rules/index.ts";
import { openFile } from "./file.ts";

/** Failures of the disk or the file, for which no command is to blame. */
const UNAVAILABLE = /^SQLITE_(FULL|IOERR|NOMEM|CANTOPEN|READONLY|CORRUPT|NOTADB|BUSY)/;

/**
 * Rows are written several to a statement, since each statement opens every index of its table, which takes about as
 * long as writing a row.
 */
const ROWS_PER_STATEMENT = 16;

/** How many pages one step of a backup copies. A commit waits for one step at most. */
const PAGES_PER_STEP = 100;

export interface SqliteResult {
  rows: unknown[];
  changes: number;
}

/** The open SQLite file, on this thread or another. It serves one call at a time. */
export interface SqliteConnection {
  /** Runs the rules and writes their changes. If a transaction is open, the changes become part of it. */
  commit(commands: StoreCommand[], now: number): Promise<CommandAnswer[]>;
  query(sql: string, parameters: readonly unknown[]): Promise<SqliteResult>;
  /** Copies the database to a file. Unlike with the other methods, further calls are served meanwhile. */
  copyTo(file: string): Promise<void>;
  close(): Promise<void>;
}

type RowWriter = (rows: object[]) => void;

/** Opens the file on the calling thread, which each commit then blocks. */
export function connect(path: string, report?: ReportMigration): SqliteConnection {
  const db = openFile(path, report);
  const commitWith = prepareCommit(db);
  let cache = new QueueCache();

  function commit(commands: StoreCommand[], now: number): CommandAnswer[] {
    const before = cache;
    // The cache is kept only if the commit succeeds, and is not part of a transaction that could still roll back.
    cache = new QueueCache();
    const answers = commitWith(commands, now, before);
    if (!db.inTransaction) cache = before;
    return answers;
  }

  function query(sql: string, parameters: readonly unknown[]): SqliteResult {
    // SQLite rolls back by itself when the disk fails, and a second rollback would then be an error.
    if (sql === "rollback" && !db.inTransaction) return { rows: [], changes: 0 };
    const statement = db.prepare(sql);
    if (!statement.readonly) cache = new QueueCache();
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

/**
 * Makes the function that commits commands. The rules run on the file's own thread, so each query is answered at once.
 */
function prepareCommit(
  db: Database.Database,
): (commands: StoreCommand[], now: number, cache: QueueCache) => CommandAnswer[] {
  const statements = new Map<RowQuery, Database.Statement>();
  const writers = new Map<string, RowWriter>();
  const saveHead = db.prepare("update queue_head set last_event = ?, last_job = ?");

  const read = ((query: RowQuery, ...key) =>
    getOrMake(statements, query, () => db.prepare(query.sql)).all(key)) as ReadRows;

  const write = db.transaction((draft: Draft, commands: StoreCommand[]) => {
    const answers = decide(draft, commands);
    const { changes, lastEvent, lastJob } = draft.writes();
    for (const change of changes) {
      getOrMake(writers, `${change.action} ${change.table}`, () => prepareWriter(db, change))(change.rows);
    }
    if (changes.length > 0) saveHead.run(lastEvent, lastJob);
    return answers;
  });

  return (commands, now, cache) => {
    const draft = new Draft(read, cache, { now, askedAt: now });
    const answers = write(draft, commands);
    draft.committed();
    return answers;
  };
}

function prepareWriter(db: Database.Database, change: TableChange): RowWriter {
  const columns = columnsOf(change);
  const statements = new Map<number, Database.Statement>();
  return (rows) => {
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      const some = rows.slice(start, start + ROWS_PER_STATEMENT) as Record<string, unknown>[];
      const values: unknown[] = [];
      for (const row of some) for (const column of columns) values.push(row[column] ?? null);
      const statement: Database.Statement = getOrMake(statements, some.length, () =>
        db.prepare(sqlOfChange(change, some.length)),
      );
      statement.run(...values);
    }
  };
}

/**
 * The SQL that writes `count` rows. Any failure rolls back the whole transaction, so it uses `or fail`, which spares
 * SQLite keeping a record from which to undo the single statement.
 */
function sqlOfChange(change: TableChange, count: number): string {
  const { table, action } = change;
  const columns = columnsOf(change);
  const rows = Array(count).fill(`(${columns.map(() => "?")})`);
  return action === "delete"
    ? `delete from ${table} where (${columns}) in (select * from (values ${rows}))`
    : `insert or fail into ${table} (${columns}) values ${rows} ${onConflict(change)}`;
}

/**
 * Copies the open database in steps between commits. SQLite carries the changes of those commits over into the copy.
 */
async function copyOnline(db: Database.Database, file: string): Promise<void> {
  const copy = await open(file, "wx", 0o600);
  let isFlushing = false;
  // The last step of SQLite's backup flushes the copy to disk, which blocks commits. Flushing in the background leaves
  // that step little to do.
  async function flush(): Promise<void> {
    isFlushing = true;
    // An error is ignored here, since the backup's last step reports a failing disk.
    await copy.datasync().catch(() => {});
    isFlushing = false;
  }
  function progress(): number {
    if (!isFlushing) void flush();
    return PAGES_PER_STEP;
  }
  try {
    // If a backup's first step falls inside a transaction, better-sqlite3 reports it as done with no pages. It is then
    // begun again.
    while ((await db.backup(file, { progress })).totalPages === 0);
  } finally {
    await copy.close();
  }
}
