// The names of sources and routes, and how all that is stored under a name is moved to a new one.

import { sql as raw } from "kysely";
import { DAY_MS } from "../../core/clock.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import { type AnyRow, comparePrimaryKey, primaryKeyOf } from "../backup/copied-tables.ts";
import { scanEvents } from "../history/events.ts";
import { lastEventMark, lastSuccessMark } from "../marks.ts";
import { SWEEP_BATCH, WATCH_DUTY } from "../queue.ts";
import type { RunCommand } from "../rules/index.ts";
import { SCHEMA, type TableName, type Tables } from "../schema/index.ts";
import { readRoute, saveRoute } from "./pauses.ts";
import { jobsInLanes } from "./routes.ts";

/** The tables that hold a route's state. Each has an index that begins with the route, so `hasStoredState` is quick. */
const ROUTE_STATE_TABLES = ["jobs", "job_keys", "subjects", "subscribers"] as const;

/**
 * The tables that a renaming updates in batches, each with the column that holds the name. If a table has a column
 * `source` or `route` and is neither listed nor excluded here, this does not compile.
 */
const NAME_COLUMNS = {
  source: { events: "source", loose_snapshots: "source", source_tallies: "name" },
  route: {
    ended_jobs: "route",
    verdicts: "route",
    job_keys: "route",
    lingering_keys: "route",
    subjects: "route",
    journal_entries: "route",
    journal_notes: "route",
    reply_links: "route",
    subscribers: "route",
    route_tallies: "name",
  },
} as const satisfies {
  [Kind in NameKind]: Record<Exclude<TablesWith<Kind>, "notes" | "hints" | "open_jobs" | "job_counts">, Kind> &
    Partial<Record<TableName, string>>;
};

const ROWS_PER_COMMIT = 2_000;
/**
 * For how long no job may start under a route's old name: `forCalls` while a renaming waits for calls under way, and
 * `whileMoving` (in effect for good) while the jobs are moved.
 */
const HOLD_MS = { forCalls: 1_000, whileMoving: 365 * DAY_MS };

export type NameKind = "source" | "route";

/** What is remembered of a source or route, also after it has left the configuration. */
export interface NameRecord {
  kind: NameKind;
  name: string;
  /** While the status is `moving`, a part of the history is still stored under this name. */
  status: "configured" | "removed" | "moving" | "renamed";
  /** Once this is set, no event or job is stored under the old name. */
  renamedTo: string | null;
  /**
   * The source's or route's first name. Idempotency keys and scopes in the ledger are made from it, so they survive a
   * renaming.
   */
  origin: string;
  /**
   * Digests of facts from the configuration, such as a target's address. Two names that share one may be the same
   * source or route, renamed. Null if none are known.
   */
  traits: string[] | null;
  /** The fields that the API hides. */
  mask: string[] | null;
  /** Whether `mask` is no longer in the configuration, but was kept from before a removal or a renaming. */
  isMaskKept: boolean;
}

export interface NameChange {
  kind: NameKind;
  from: string;
  to: string;
}

interface Transaction {
  sql: Sql;
  run: RunCommand;
}

type TablesWith<Column extends string> = {
  [Table in TableName]: Column extends keyof Tables[Table] ? Table : never;
}[TableName];

/** The record of each source and route that any configuration has had. */
export class NameRecords extends StoreRecords {
  async all(): Promise<NameRecord[]> {
    const rows = await this.sql.selectFrom("names").selectAll().execute();
    return rows.map(
      (row): NameRecord => ({
        ...JSON.parse(row.content),
        kind: row.kind,
        name: row.name,
        status: row.status,
        renamedTo: row.renamed_to,
      }),
    );
  }

  async save(records: NameRecord[]): Promise<void> {
    if (records.length > 0) await this.backend.changeQueue([], (sql) => saveNames(sql, records));
  }

  /** Whether anything is stored under the name that a renaming would have to carry over. */
  async hasStoredState(kind: NameKind, name: string): Promise<boolean> {
    const { sql } = this;
    const has = async (table: "notes" | (typeof ROUTE_STATE_TABLES)[number]) =>
      (await sql.selectFrom(table).select(kind).where(kind, "=", name).limit(1).executeTakeFirst()) !== undefined;
    if (kind === "source") {
      return (await has("notes")) || (await scanEvents(this.backend, name, { limit: 0, order: "desc" })).length > 0;
    }
    for (const table of ROUTE_STATE_TABLES) if (await has(table)) return true;
    return false;
  }

  /**
   * The names under which events or jobs were stored. It serves a store migrated from format 1, which has no name
   * records.
   */
  async inUse(): Promise<Pick<NameRecord, "kind" | "name">[]> {
    const { sql } = this;
    const prefix = lastEventMark("");
    const marks = await sql.selectFrom("marks").select("name").where("name", "like", `${prefix}%`).execute();
    const routes = await sql.selectFrom("job_counts").select("route").distinct().where("count", ">", 0).execute();
    return [
      ...marks.map(({ name }) => ({ kind: "source" as const, name: name.slice(prefix.length) })),
      ...routes.map(({ route }) => ({ kind: "route" as const, name: route })),
    ];
  }
}

/**
 * Moves all that is stored of a source or route to a new name. `begin` closes the old name, so that nothing more is
 * stored under it, and moves the work under way. `finish` moves the backlog and the history in short commits. If the
 * node is killed in between, the next start calls `finish` again.
 */
export class Renaming extends StoreRecords {
  /**
   * Closes all of the old names or none, so that no sender is refused while the renaming waits for another route. If a
   * route has a call under way, whose worker would record the outcome under the old name, nothing is closed and that
   * route's change is returned. The worker is woken for `routes` afterwards.
   */
  begin(moves: NameChange[], records: NameRecord[], routes: string[]): Promise<NameChange | undefined> {
    return this.backend.changeQueue(routes, async (sql, now, run) => {
      const closed = await sql.selectFrom("names").selectAll().where("renamed_to", "is not", null).execute();
      // Another node may have closed some of the names already.
      const left = moves.filter((move) => !closed.some(({ kind, name }) => kind === move.kind && name === move.from));
      const routeMoves = left.filter(({ kind }) => kind === "route");
      for (const move of routeMoves) {
        if (!(await hasCallUnderWay(sql, move.from, now))) continue;
        for (const { from } of routeMoves) await saveRoute(sql, from, { held_until: now + HOLD_MS.forCalls });
        return move;
      }
      for (const move of left) await closeName({ sql, run }, move, records, now);
      return undefined;
    });
  }

  async finish(move: NameChange): Promise<void> {
    const { kind, from, to } = move;
    const woken = kind === "route" ? [from, to] : [];
    if (kind === "route")
      while (await this.backend.changeQueue(woken, (sql, _now, run) => moveSomeJobs({ sql, run }, move)));
    for (const [table, column] of Object.entries(NAME_COLUMNS[kind])) {
      await this.#moveHistory(table as TableName, column, move, woken);
    }
    await this.backend.changeQueue(woken, async (sql) => {
      if (kind === "route") {
        await sql.deleteFrom("routes").where("name", "=", from).execute();
        await moveCountsOfEnded(sql, move);
      }
      await sql
        .updateTable("names")
        .set({ status: "renamed" })
        .where((row) => row.and({ kind, name: from, status: "moving" }))
        .execute();
    });
  }

  /**
   * Renames the rows of one table. Few tables have an index of names, so this goes through ranges of the primary key.
   */
  async #moveHistory(table: TableName, column: string, { from, to }: NameChange, woken: string[]): Promise<void> {
    const keys = this.sql.selectFrom(table).select(SCHEMA[table].key.map((name) => raw.ref(name).as(name)));
    let after: AnyRow | undefined;
    do {
      const rest = after ? comparePrimaryKey(table, ">", after) : raw<boolean>`true`;
      const last = await keys
        .where(rest)
        .orderBy(primaryKeyOf(table))
        .limit(1)
        .offset(ROWS_PER_COMMIT)
        .executeTakeFirst();
      await this.backend.changeQueue(woken, (sql) =>
        sql
          .updateTable(table)
          .set({ [column]: to })
          .where(rest)
          .where(last ? comparePrimaryKey(table, "<=", last) : raw<boolean>`true`)
          // `|| ''` keeps the planner off any index of names, and on the range of the primary key.
          .where(raw`${raw.ref(column)} || ''`, "=", from)
          .execute(),
      );
      after = last;
    } while (after);
  }
}

async function saveNames(sql: Sql, records: NameRecord[]): Promise<void> {
  const rows = records.map(({ kind, name, status, renamedTo, ...rest }) => ({
    kind,
    name,
    status,
    renamed_to: renamedTo,
    content: JSON.stringify(rest),
  }));
  await sql
    .insertInto("names")
    // Sorted, so that all nodes lock the rows in the same order and cannot deadlock.
    .values(rows.toSorted((a, b) => (a.kind + a.name < b.kind + b.name ? -1 : 1)))
    .onConflict((conflict) =>
      conflict.columns(["kind", "name"]).doUpdateSet(({ ref }) => ({
        status: ref("excluded.status"),
        renamed_to: ref("excluded.renamed_to"),
        content: ref("excluded.content"),
      })),
    )
    .execute();
}

async function hasCallUnderWay(sql: Sql, route: string, now: number): Promise<boolean> {
  const holders = sql.selectFrom("leases").select("holder").where("held_until", ">", now);
  return (
    (await begunJobs(sql, route).select("id").where("holder", "in", holders).limit(1).executeTakeFirst()) !== undefined
  );
}

function begunJobs(sql: Sql, route: string) {
  return sql.selectFrom("open_jobs").where("route", "=", route).where("state", "in", ["processing", "waiting"]);
}

async function closeName(
  transaction: Transaction,
  move: NameChange,
  records: NameRecord[],
  now: number,
): Promise<void> {
  const { sql } = transaction;
  const { kind, from, to } = move;
  const pair = records.filter((record) => record.kind === kind && [from, to].includes(record.name));
  await saveNames(
    sql,
    pair.map((record) => (record.name === from ? { ...record, status: "moving" } : record)),
  );
  await (kind === "route" ? closeRoute(transaction, move, now) : moveSourceNotes(sql, move));
  // The new name can have tallies and a mark already, without ever having had an event. The old name's replace them.
  await sql.deleteFrom(`${kind}_tallies`).where("name", "=", to).execute();
  const markOf = kind === "route" ? lastSuccessMark : lastEventMark;
  await sql.deleteFrom("marks").where("name", "=", markOf(to)).execute();
  await sql
    .updateTable("marks")
    .set({ name: markOf(to) })
    .where("name", "=", markOf(from))
    .execute();
}

/**
 * Leaves a worker nothing to do under the old name. `held_until` only keeps queued jobs from starting, so processing
 * and waiting jobs are moved at once.
 */
async function closeRoute(transaction: Transaction, move: NameChange, now: number): Promise<void> {
  const { sql } = transaction;
  const { from, to } = move;
  const begun = begunJobs(sql, from).select(["id", "lane"]).limit(SWEEP_BATCH);
  for (let jobs = await begun.execute(); jobs.length > 0; jobs = await begun.execute())
    await moveJobs(transaction, move, jobs);

  await saveRoute(sql, from, { held_until: now + HOLD_MS.whileMoving });
  const route = await readRoute(sql, from);
  await sql.deleteFrom("routes").where("name", "=", to).execute();
  await sql
    .insertInto("routes")
    .values({ ...route, name: to, held_until: null })
    .execute();
}

/** Moves one batch of the route's open jobs, and says whether there were any. */
async function moveSomeJobs(transaction: Transaction, move: NameChange): Promise<boolean> {
  const open = transaction.sql.selectFrom("open_jobs").select(["id", "lane"]).where("route", "=", move.from);
  const jobs = await open.limit(SWEEP_BATCH).execute();
  if (jobs.length > 0) await moveJobs(transaction, move, jobs);
  return jobs.length > 0;
}

/** Each job's whole lane moves with it, since the order of a subject's jobs is kept only within one route. */
async function moveJobs(
  { sql, run }: Transaction,
  { from, to }: NameChange,
  jobs: { id: number; lane: string | null }[],
) {
  const lanes = [...new Set(jobs.flatMap(({ lane }) => lane ?? []))];
  const others = lanes.length > 0 ? await jobsInLanes(sql, from).select("id").where("lane", "in", lanes).execute() : [];
  const ids = new Set([...jobs, ...others].map(({ id }) => id));
  const changes = Array.from(ids, (id) => ({ id, to: { route: to } }));
  await run("changeJobs", changes);
}

async function moveSourceNotes(sql: Sql, { from, to }: NameChange): Promise<void> {
  await sql.deleteFrom("notes").where("source", "=", to).execute();
  await sql.updateTable("notes").set({ source: to }).where("source", "=", from).execute();
  // A node that still watches the old name loses its lease. If it takes a new one, its events are refused, since the
  // name is closed.
  await sql
    .deleteFrom("duties")
    .where("name", "in", [WATCH_DUTY + from, WATCH_DUTY + to])
    .execute();
}

/** Ended jobs were moved by plain updates, not by the rules, so their counters have to be moved here. */
async function moveCountsOfEnded(sql: Sql, { from, to }: NameChange): Promise<void> {
  const counts = await sql.deleteFrom("job_counts").where("route", "=", from).returningAll().execute();
  for (const { state, count } of counts) {
    await sql
      .insertInto("job_counts")
      .values({ route: to, state, count })
      .onConflict((conflict) =>
        conflict.columns(["route", "state"]).doUpdateSet((row) => ({ count: row("job_counts.count", "+", count) })),
      )
      .execute();
  }
}
