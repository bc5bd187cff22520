import type { Database, Statement } from "better-sqlite3";
import { getOrMake } from "../../core/remembered.ts";
import { Draft } from "../commit/draft.ts";
import { type Change, columnsOf, onConflict } from "../commit/draft-rows.ts";
import type { Known } from "../commit/known.ts";
import type { Lookup, Read } from "../commit/lookups.ts";
import { type Answer, type Command, decide } from "../rules/index.ts";

type Writer = (rows: object[]) => void;

/** Load, decide, write. The rules run beside the file, so each lookup is answered as it is asked. */
export function prepareCommit(db: Database): (commands: Command[], now: number, known: Known) => Answer[] {
  const lookups = new Map<Lookup, Statement>();
  const writers = new Map<string, Writer>();
  const saveHead = db.prepare("update queue_head set last_event = ?, last_job = ?");

  const read = ((lookup: Lookup, ...key) => getOrMake(lookups, lookup, () => db.prepare(lookup.sql)).all(key)) as Read;

  const write = db.transaction((draft: Draft, commands: Command[]) => {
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

function prepareWriter(db: Database, change: Change): Writer {
  const { table, action } = change;
  const columns = columnsOf(change);
  const statement = db.prepare(
    action === "delete"
      ? `delete from ${table} where ${columns.map((column) => `${column} = ?`).join(" and ")}`
      : `insert into ${table} (${columns}) values (${columns.map(() => "?")}) ${onConflict(change)}`,
  );
  const values: unknown[] = [];
  return (rows) => {
    for (const row of rows as Record<string, unknown>[]) {
      for (let place = 0; place < columns.length; place++) values[place] = row[columns[place] as string] ?? null;
      statement.run(...values);
    }
    // They may be large.
    values.fill(null);
  };
}
