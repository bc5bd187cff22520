// Search by a "name": a subject, an id or a key. Subjects, correlation ids and keys are indexed some time after their
// rows were committed. Row ids are committed in order, so one mark for each table says how far the index reaches. The
// rows beyond the mark are the "tail", which readers search in the table itself.

import { type Expression, sql as raw, type SqlBool } from "kysely";
import { type Sql, type StoreBackend, StoreRecords } from "../backend.ts";
import { raiseMark, readMark } from "../marks.ts";
import { type PageRequest, rangeOf } from "../paging.ts";
import {
  indexedMark,
  indexRows,
  SEARCHED,
  SEARCHED_TABLES,
  SEGMENT_SIZE,
  type SearchedColumn,
  type SearchedTable,
} from "../schema/events.ts";

/** The fields that must equal the text searched for. Only subjects are also searched for a part of their text. */
export const WHOLE_MATCHES = ["subject", "eventId", "correlationId", "key", "runId"] as const;
export const MATCHES = [...WHOLE_MATCHES, "subjectPart"] as const;

/** No index finds a part of a subject, so only this many of the newest events are searched for one. */
const MAX_SCANNED_EVENTS = 10_000;

/** A key is often an id, a separator and a version. A search for the id alone finds such keys too. */
const SEPARATORS = [":", "/", "|", "_"];

/** A search hardly notices this many unindexed rows, so they are not worth a transaction. */
export const SHORT_TAIL = 500;

/** How many rows one transaction indexes. On SQLite, commits wait for it. */
export const ROWS_PER_STEP = 4_096;

/**
 * How many segments of the index (see `SEGMENT_SIZE`) the first query of a search reads. Each later query reads
 * `MAX_SEGMENTS`.
 */
const FIRST_SEGMENTS = 2;
const MAX_SEGMENTS = 16;
const IDS_PER_BATCH = 2_000;

export const bySubject = (subject: string): NameQuery => ({ table: "events", columns: ["subject"], names: [subject] });
export const byCorrelation = (id: string): NameQuery => ({ table: "events", columns: ["correlation_id"], names: [id] });
export const byKey = (key: string): NameQuery => ({ table: "jobs", columns: ["key"], names: [key] });

export type SearchMatch = (typeof MATCHES)[number];

/** A search for the rows of a table that have one of the names in one of the columns. */
type NameQuery = {
  [Table in SearchedTable]: {
    table: Table;
    columns: SearchedColumn<Table>[];
    names: string[];
    /** Ranges of names that match as well. */
    ranges?: [from: string, before: string][];
    /** A further condition on the rows. */
    where?: Expression<SqlBool>;
  };
}[SearchedTable];

/** Finds events by a subject, an event id, a correlation id, a key or the id of a flow's run. */
export class SearchRecords extends StoreRecords {
  readonly #index: SearchIndex;

  constructor(backend: StoreBackend, index: SearchIndex) {
    super(backend);
    this.#index = index;
  }

  /**
   * For each field, the `seq` of up to `limit` events in which it matches one of the names. These are the newest such
   * events, except for the field `runId`.
   */
  async find(names: string[], limit: number): Promise<Record<(typeof WHOLE_MATCHES)[number], number[]>> {
    const seqs = async (query: { limit(limit: number): { execute(): Promise<{ seq: number }[]> } }) =>
      (await query.limit(limit).execute()).map(({ seq }) => seq);
    // `+ 0` keeps the planner from walking all events backwards in the hope of an early match.
    const events = this.sql.selectFrom("events").select("seq").orderBy(raw`seq + 0`, "desc");
    const jobs = this.sql.selectFrom("jobs").select("event_seq as seq");
    const newest = { order: "desc", limit } as const;
    const isFirst = raw<boolean>`duplicate_of is null`;

    const named = await this.#index.find(
      { table: "events", columns: ["subject", "correlation_id"], names, where: isFirst },
      newest,
    );
    const keyed = await this.#index.find(
      { table: "jobs", columns: ["key"], names, ranges: names.flatMap(keysBeginningWith) },
      newest,
    );
    const namedBy = (column: "subject" | "correlation_id") =>
      named.length === 0 ? [] : seqs(events.where("seq", "in", named).where(column, "in", names));
    return {
      subject: await namedBy("subject"),
      eventId: await seqs(events.where("event_id", "in", names).where(isFirst)),
      correlationId: await namedBy("correlation_id"),
      key: keyed.length === 0 ? [] : await seqs(jobs.where("id", "in", keyed)),
      runId: await seqs(jobs.innerJoin("attempts", "job_id", "id").where("run_id", "in", names)),
    };
  }

  /** The `seq` of up to `limit` recent events whose subject holds this text in any letter case, newest first. */
  async findBySubjectPart(part: string, limit: number): Promise<number[]> {
    const pattern = `%${part.replace(/[!%_]/g, "!$&")}%`;
    const newest = this.sql.selectFrom("events").select(({ fn }) => fn.max("seq").as("seq"));
    const rows = await this.sql
      .selectFrom("events")
      .select("seq")
      .where(raw<boolean>`seq > ${newest} - ${raw.lit(MAX_SCANNED_EVENTS)}`)
      .where(raw<boolean>`lower(subject) like lower(${pattern}) escape '!'`)
      .where("duplicate_of", "is", null)
      .orderBy("seq", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ seq }) => seq);
  }
}

/**
 * Writes and reads the table `search_index`. A read also covers the tail: the newest rows, which are not indexed yet.
 */
export class SearchIndex extends StoreRecords {
  /**
   * Indexes one batch of each table that has more than `maxTail` unindexed rows, and says whether there was such a
   * table.
   */
  async extend(maxTail: number): Promise<boolean> {
    const { sql } = this;
    const head = sql.selectFrom("queue_head").select(["last_event as events", "last_job as jobs"]);
    const newest = await head.executeTakeFirstOrThrow();
    let wasBehind = false;
    for (const table of SEARCHED_TABLES) {
      if (newest[table] - (await indexedUpTo(sql, table)) <= maxTail) continue;
      await this.backend.transact((transaction) => indexSome(transaction, table, newest[table]));
      wasBehind = true;
    }
    return wasBehind;
  }

  /** The ids of the first rows that match. */
  async find(query: NameQuery, page: PageRequest): Promise<number[]> {
    const { sql } = this;
    const mark = await indexedUpTo(sql, query.table);
    const [first, second] = page.order === "asc" ? [readIndex, readTail] : [readTail, readIndex];
    const ids = await first(sql, query, mark, page);
    const limit = page.limit - ids.length;
    return limit > 0 ? ids.concat(await second(sql, query, mark, { ...page, limit })) : ids;
  }

  /** The ids of all rows that match, in batches, starting from a page's cursor. */
  async *batches(query: NameQuery, from: Omit<PageRequest, "limit"> = { order: "asc" }): AsyncGenerator<number[]> {
    for (const page = { ...from, limit: IDS_PER_BATCH }; ; ) {
      const ids = await this.find(query, page);
      if (ids.length > 0) yield ids;
      if (ids.length < page.limit) return;
      page.after = ids.at(-1);
    }
  }
}

/**
 * Removes the index entries of these events and their jobs. Call it in the transaction that deletes the events, before
 * the deletion.
 */
export async function removeFromIndex(sql: Sql, seqs: number[]): Promise<void> {
  const rowsOf = {
    events: sql.selectFrom("events").where("seq", "in", seqs),
    jobs: sql.selectFrom("ended_jobs").where("event_seq", "in", seqs),
  };
  for (const table of SEARCHED_TABLES) {
    await lockMark(sql, table);
    const id = raw.ref(SEARCHED[table].id);
    for (const column of SEARCHED[table].columns) {
      const entry = [raw`${id} / ${raw.lit(SEGMENT_SIZE)}`.as("segment"), raw.ref(column).as("name"), id.as("id")];
      const entries = (rowsOf[table] as typeof rowsOf.events).select(entry);
      const belongsToRemoved = raw<boolean>`(kind, segment, name, id) in (select ${raw.lit(column)}, segment, name, id from ${entries} as entries)`;
      await sql.deleteFrom("search_index").where(belongsToRemoved).execute();
    }
  }
}

function keysBeginningWith(name: string): [from: string, before: string][] {
  return SEPARATORS.map((separator) => [name + separator, name + String.fromCharCode(separator.charCodeAt(0) + 1)]);
}

/** The id up to which a table's rows are indexed. */
async function indexedUpTo(sql: Sql, table: SearchedTable): Promise<number> {
  return (await readMark(sql, indexedMark(table))) ?? 0;
}

/**
 * Locks the mark's row until the transaction ends. Without the lock, one node could index a row that another is
 * removing.
 */
async function lockMark(sql: Sql, table: SearchedTable): Promise<void> {
  await raiseMark(sql, indexedMark(table), 0);
}

function segmentOf(id: number): number {
  return Math.floor(id / SEGMENT_SIZE);
}

async function indexSome(sql: Sql, table: SearchedTable, newest: number): Promise<void> {
  await lockMark(sql, table);
  const mark = await indexedUpTo(sql, table);
  // Another node may have indexed these rows meanwhile.
  if (mark >= newest) return;
  const last = Math.min(newest, mark + ROWS_PER_STEP);
  for (const statement of indexRows(table, mark, last)) await raw.raw(statement).execute(sql);
  await raiseMark(sql, indexedMark(table), last);
}

/** The conditions, any one of which makes a name in `column` a match. */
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

/**
 * Reads the index only up to the row id `mark`. Later rows are left to `readTail`, even if they have been indexed
 * meanwhile, so that none is found twice.
 */
async function readIndex(sql: Sql, query: NameQuery, mark: number, page: PageRequest): Promise<number[]> {
  const { id, rows } = selectIds(sql, query.table);
  const oldest = await rows.orderBy("id").limit(1).executeTakeFirst();
  const [above, below] = rangeOf(page, (oldest?.id ?? 1) - 1, mark + 1);
  const count = segmentOf(below - 1) - segmentOf(above + 1) + 1;
  const segments = Array.from({ length: below - above > 1 ? count : 0 }, (_, nth) => segmentOf(above + 1) + nth);
  if (page.order === "desc") segments.reverse();

  const ids: number[] = [];
  // The first query reads few segments, since a common name fills the page from those.
  for (let width = FIRST_SEGMENTS; segments.length > 0 && ids.length < page.limit; width = MAX_SEGMENTS) {
    const entries = sql
      .selectFrom("search_index")
      .select("id")
      .where("kind", "in", query.columns)
      .where(raw<SqlBool>`segment in (${raw.raw(segments.splice(0, width).join())})`);
    // A union, since with `or` the planner would read each segment whole.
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

/** Searches the rows beyond `mark`, which are not indexed yet, in their own table. */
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
