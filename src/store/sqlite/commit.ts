import type { Database, Statement } from "better-sqlite3";
import { getOrMake } from "../../core/remembered.ts";
import { Draft } from "../commit/draft.ts";
import { columnsOf, onConflict, type TableChange } from "../commit/draft-rows.ts";
import type { QueueCache } from "../commit/known.ts";
import type { ReadRows, RowLookup } from "../commit/lookups.ts";
import { type CommandAnswer, decide, type StoreCommand } from "../rules/index.ts";

type RowWriter = (rows: object[]) => void;

/** A statement opens each index of its table, which takes about as long as writing a row. */
const ROWS_PER_STATEMENT = 16;

/** Load, decide, write. The rules run beside the file, so each lookup is answered as it is asked. */
export function prepareCommit(
  db: Database,
): (commands: StoreCommand[], now: number, known: QueueCache) => CommandAnswer[] {
  const lookups = new Map<RowLookup, Statement>();
  const writers = new Map<string, RowWriter>();
  const saveHead = db.prepare("update queue_head set last_event = ?, last_job = ?");

  const read = ((lookup: RowLookup, ...key) =>
    getOrMake(lookups, lookup, () => db.prepare(lookup.sql)).all(key)) as ReadRows;

  const write = db.transaction((draft: Draft, commands: StoreCommand[]) => {
    const answers = decide(draft, commands);
    const { changes, lastEvent, lastJob } = draft.writes();
    for (const change of changes) {
      getOrMake(writers, `${change.action} ${change.table}`, () => prepareWriter(db, change))(change.rows);
    }
    if (changes.length > 0) saveHead.run(lastEvent, lastJob);
    return answers;
  });

  return (commands, now, known) => {
    const draft = new Draft(read, known, { now, asked: now });
    const answers = write(draft, commands);
    draft.committed();
    return answers;
  };
}

function prepareWriter(db: Database, change: TableChange): RowWriter {
  const columns = columnsOf(change);
  const statements = new Map<number, Statement>();
  return (rows) => {
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      const some = rows.slice(start, start + ROWS_PER_STATEMENT) as Record<string, unknown>[];
      const values: unknown[] = [];
      for (const row of some) for (const column of columns) values.push(row[column] ?? null);
      const statement: Statement = getOrMake(statements, some.length, () => db.prepare(textOf(change, some.length)));
      statement.run(...values);
    }
  };
}

/** A failure ends the whole transaction, so `or fail` spares SQLite a journal with which to undo just the statement. */
function textOf(change: TableChange, count: number): string {
  const { table, action } = change;
  const columns = columnsOf(change);
  const rows = Array(count).fill(`(${columns.map(() => "?")})`);
  return action === "delete"
    ? `delete from ${table} where (${columns}) in (select * from (values ${rows}))`
    : `insert or fail into ${table} (${columns}) values ${rows} ${onConflict(change)}`;
}
