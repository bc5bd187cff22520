// Subjects, correlation ids and keys are indexed some time after their rows were committed. Ids are committed in order,
// so one mark for each table says how far the index reaches. Readers take the tail beyond it from the table itself.
import { type Expression, sql as raw, type SqlBool } from "kysely";
import type { Engine, Sql } from "../engine.ts";
import { raiseMark } from "../monitoring/marks.ts";
import {
  indexedMark,
  indexRows,
  SEARCHED,
  SEARCHED_TABLES,
  SEGMENT_SIZE,
  type SearchedColumn,
  type SearchedTable,
} from "../schema/search.ts";
import { type PageRequest, rangeOf } from "./page.ts";

/** A reader hardly notices a tail of this many rows, so it is not worth a transaction. */
export const SHORT_TAIL = 500;

/** On SQLite, commits wait while these are indexed. */
export const ROWS_PER_STEP = 4_096;

/** How many stretches one read of the index asks. */
const FIRST_SEGMENTS = 2;
const MAX_SEGMENTS = 16;
const IDS_PER_BATCH = 2_000;

/** The rows of a table that have one of the names in one of the columns. */
export type NameQuery = {
  [Table in SearchedTable]: {
    table: Table;
    columns: SearchedColumn<Table>[];
    names: string[];
    /** Also the names from the first of a pair to before its second. */
    ranges?: [from: string, before: string][];
    /** What else has to hold for a row. */
    where?: Expression<SqlBool>;
  };
}[SearchedTable];

export const bySubject = (subject: string): NameQuery => ({ table: "events", columns: ["subject"], names: [subject] });
export const byCorrelation = (id: string): NameQuery => ({ table: "events", columns: ["correlation_id"], names: [id] });
export const byKey = (key: string): NameQuery => ({ table: "jobs", columns: ["key"], names: [key] });

export class SearchIndex {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Indexes some more rows of each table whose tail is longer than `mostTail` rows, and says whether any was. */
  async extend(mostTail: number): Promise<boolean> {
    const { sql } = this.#engine;
    const head = sql.selectFrom("queue_head").select(["last_event as events", "last_job as jobs"]);
    const newest = await head.executeTakeFirstOrThrow();
    let wasBehind = false;
    for (const table of SEARCHED_TABLES) {
      if (newest[table] - (await readMark(sql, table)) <= mostTail) continue;
      await this.#engine.transact((transaction) => indexSome(transaction, table, newest[table]));
      wasBehind = true;
    }
    return wasBehind;
  }

  /** The ids of the first rows that match. */
  async find(query: NameQuery, page: PageRequest): Promise<number[]> {
    const { sql } = this.#engine;
    const mark = await readMark(sql, query.table);
    const [first, second] = page.order === "asc" ? [readIndex, readTail] : [readTail, readIndex];
    const ids = await first(sql, query, mark, page);
    const limit = page.limit - ids.length;
    return limit > 0 ? ids.concat(await second(sql, query, mark, { ...page, limit })) : ids;
  }

  /** The ids of all rows that match, in portions, from the place of a page on. */
  async *batches(query: NameQuery, from: Omit<PageRequest, "limit"> = { order: "asc" }): AsyncGenerator<number[]> {
    for (const page = { ...from, limit: IDS_PER_BATCH }; ; ) {
      const ids = await this.find(query, page);
      if (ids.length > 0) yield ids;
      if (ids.length < page.limit) return;
      page.after = ids.at(-1);
    }
  }
}

/** Call it in the transaction that removes these events and their jobs, while they are still there. */
export async function removeFromIndex(sql: Sql, seqs: number[]): Promise<void> {
  const rowsOf = {
    events: sql.selectFrom("events").where("seq", "in", seqs),
    jobs: sql.selectFrom("ended_jobs").where("event_seq", "in", seqs),
  };
  for (const table of SEARCHED_TABLES) {
    await lockMark(sql, table);
    const id = raw.ref(SEARCHED[table].id);
    for (const column of SEARCHED[table].columns) {
      const entry = [raw`${id} / ${raw.lit(SEGMENT_SIZE)}`.as("stretch"), raw.ref(column).as("name"), id.as("id")];
      const entries = (rowsOf[table] as typeof rowsOf.events).select(entry);
      const isTheirs = raw<boolean>`(kind, stretch, name, id) in (select ${raw.lit(column)}, stretch, name, id from ${entries} as entries)`;
      await sql.deleteFrom("search_index").where(isTheirs).execute();
    }
  }
}

async function readMark(sql: Sql, table: SearchedTable): Promise<number> {
  const mark = sql.selectFrom("marks").select("value").where("name", "=", indexedMark(table));
  return (await mark.executeTakeFirst())?.value ?? 0;
}

/** Those who change the index take turns on its mark, or one node could index a row that another is removing. */
async function lockMark(sql: Sql, table: SearchedTable): Promise<void> {
  await raiseMark(sql, indexedMark(table), 0);
}

const segmentOf = (id: number): number => Math.floor(id / SEGMENT_SIZE);

async function indexSome(sql: Sql, table: SearchedTable, newest: number): Promise<void> {
  await lockMark(sql, table);
  const mark = await readMark(sql, table);
  // Another node may have come first.
  if (mark >= newest) return;
  const last = Math.min(newest, mark + ROWS_PER_STEP);
  for (const statement of indexRows(table, mark, last)) await raw.raw(statement).execute(sql);
  await raiseMark(sql, indexedMark(table), last);
}

/** One of these holds for each name that is wanted. */
function conditionsOn(column: string, { names, ranges = [] }: NameQuery): Expression<SqlBool>[] {
  const name = raw.ref(column);
  return [
    raw<SqlBool>`${name} in (${raw.join(names)})`,
    ...ranges.map(([from, before]) => raw<SqlBool>`(${name} >= ${from} and ${name} < ${before})`),
  ];
}

function selectIds(sql: Sql, table: SearchedTable) {
  const id = raw.ref<number>(SEARCHED[table].id);
  return { id, rows: sql.selectFrom(table).select(id.as("id")) };
}

/** Only up to the mark, which may have risen since it was read. */
async function readIndex(sql: Sql, query: NameQuery, mark: number, page: PageRequest): Promise<number[]> {
  const { id, rows } = selectIds(sql, query.table);
  const oldest = await rows.orderBy("id").limit(1).executeTakeFirst();
  const [above, below] = rangeOf(page, (oldest?.id ?? 1) - 1, mark + 1);
  const count = segmentOf(below - 1) - segmentOf(above + 1) + 1;
  const stretches = Array.from({ length: below - above > 1 ? count : 0 }, (_, nth) => segmentOf(above + 1) + nth);
  if (page.order === "desc") stretches.reverse();

  const ids: number[] = [];
  // The reads start narrow, since a name that is common fills the page from the first stretches.
  for (let width = FIRST_SEGMENTS; stretches.length > 0 && ids.length < page.limit; width = MAX_SEGMENTS) {
    const entries = sql
      .selectFrom("search_index")
      .select("id")
      .where("kind", "in", query.columns)
      .where(raw<SqlBool>`stretch in (${raw.raw(stretches.splice(0, width).join())})`);
    // Joined by `or`, the conditions would have a planner read each stretch whole.
    const matches = conditionsOn("name", query)
      .map((condition) => entries.where(condition))
      .reduce((all, some) => all.unionAll(some));
    let found = sql
      .selectFrom(matches.as("matches"))
      .select("id")
      .distinct()
      .where("id", ">", above)
      .where("id", "<", below);
    if (query.where)
      found = found.where(rows.where(id, "=", raw.ref<number>("matches.id")).where(query.where), "is not", null);
    const some = await found
      .orderBy("id", page.order)
      .limit(page.limit - ids.length)
      .execute();
    ids.push(...some.map((row) => row.id));
  }
  return ids;
}

async function readTail(sql: Sql, query: NameQuery, mark: number, page: PageRequest): Promise<number[]> {
  const { id, rows } = selectIds(sql, query.table);
  const [above, below] = rangeOf(page, mark);
  const found = await rows
    .where(id, ">", above)
    .where(id, "<", below)
    .where((row) => row.or(query.columns.flatMap((column) => conditionsOn(column, query))))
    .where(query.where ?? raw<SqlBool>`true`)
    .orderBy("id", page.order)
    .limit(page.limit)
    .execute();
  return found.map((row) => row.id);
}
