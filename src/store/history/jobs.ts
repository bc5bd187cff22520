import { type InferResult, sql as raw } from "kysely";
import { type DeadLetterReason, type JobState, UNRESOLVED_STATES } from "../../core/job.ts";
import { type Sql, type StoreBackend, StoreRecords } from "../backend.ts";
import { afterCursor, type IdRange, inRange, type PageRequest, type RecordPage, scan, toPage } from "../paging.ts";
import type { StoredTrigger } from "../queue.ts";
import { type RowOf, SCHEMA } from "../schema/index.ts";
import { PAYLOAD_GONE_COLUMNS, requirePayload, withEventId } from "./events.ts";
import { byCorrelation, byKey, bySubject, type SearchIndex } from "./search.ts";

/** Every condition that is given must hold. */
export interface JobFilter {
  ids?: number[] | undefined;
  route?: string | undefined;
  state?: JobState | undefined;
  reason?: DeadLetterReason | undefined;
  key?: string | undefined;
  eventSeq?: number | undefined;
  eventId?: string | undefined;
  correlationId?: string | undefined;
  source?: string | undefined;
  type?: string | undefined;
  subject?: string | undefined;
  /** These bound the time at which the job was made; `until` is not included. */
  since?: number | undefined;
  until?: number | undefined;
}

export type JobRecord = InferResult<ReturnType<typeof selectJobs>>[number];
export type AttemptRecord = InferResult<ReturnType<typeof selectAttempts>>[number];

type JobTable = "jobs" | "open_jobs" | "ended_jobs";

/** The jobs of one route in one state, which lie together in an index. */
interface JobGroup {
  route: string;
  state: JobState;
}

const isOpen = ({ state }: JobGroup): boolean => UNRESOLVED_STATES.includes(state);

/** If a subject has this many events, a scan of the jobs fills a page sooner than the search index does. */
const MAX_INDEXED_EVENTS = 5_000;

export class JobRecords extends StoreRecords {
  readonly #index: SearchIndex;

  constructor(backend: StoreBackend, index: SearchIndex) {
    super(backend);
    this.#index = index;
  }

  async list(given: JobFilter, page: PageRequest): Promise<RecordPage<JobRecord>> {
    const filter = { ...given, state: given.state ?? (given.reason && "dead-lettered") };
    const byId = new Map<number, JobRecord>();
    // A job that changes its state between two queries may be found by both.
    for await (const jobs of this.#read(filter, page)) for (const job of jobs) byId.set(job.id, job);
    const rows = [...byId.values()].sort((a, b) => (page.order === "asc" ? a.id - b.id : b.id - a.id));
    return toPage(rows, page, (job) => job.id);
  }

  find(id: number): Promise<JobRecord | undefined> {
    return selectJobs(this.sql, "jobs", {}).where("job.id", "=", id).executeTakeFirst();
  }

  /** The attempts that have ended, oldest first. */
  attempts(id: number): Promise<AttemptRecord[]> {
    return selectAttempts(this.sql, id).execute();
  }

  /**
   * Whether the job is a dead letter or was discarded, and no attempt can have taken effect, before or after
   * reprocessing.
   */
  async hadNoEffect(id: number): Promise<boolean> {
    const row = await this.sql.selectFrom("jobs").select("had_no_effect").where("id", "=", id).executeTakeFirst();
    return row?.had_no_effect === 1;
  }

  /**
   * What the job delivers: its event's payload, with the body that an operator corrected if there is one. Rejects once
   * the payload has been removed.
   */
  trigger(id: number): Promise<StoredTrigger | undefined> {
    return this.sql
      .selectFrom("jobs")
      .innerJoin("events", "events.seq", "jobs.event_seq")
      .leftJoin("corrections", "job_id", "id")
      .select((row) => row.fn.coalesce("corrections.body", "events.body").as("body"))
      .select(["content_type as contentType", "headers", "queries", "file", ...PAYLOAD_GONE_COLUMNS])
      .where("id", "=", id)
      .executeTakeFirst()
      .then(requirePayload);
  }

  /**
   * Picks the best index for the filter, and yields the results of one or more queries. Together they hold the page's
   * jobs and one more.
   */
  async *#read(filter: JobFilter, page: PageRequest): AsyncGenerator<JobRecord[]> {
    const { ids, eventSeq, eventId, key, correlationId, subject } = filter;
    const among = (column: "id" | "event_seq", values: number[]) => this.#among(column, values, filter, page);

    if (ids !== undefined) return yield among("id", ids);
    if (eventSeq !== undefined) return yield among("event_seq", [eventSeq]);
    if (eventId !== undefined) return yield among("event_seq", await this.#eventsWithId(eventId));
    if (key !== undefined) {
      for await (const some of this.#index.batches(byKey(key), page)) yield among("id", some);
      return;
    }
    if (correlationId !== undefined) {
      for await (const seqs of this.#index.batches(byCorrelation(correlationId))) yield among("event_seq", seqs);
      return;
    }
    if (subject !== undefined) {
      const found = await this.#index.find(bySubject(subject), { order: "desc", limit: MAX_INDEXED_EVENTS });
      if (found.length < MAX_INDEXED_EVENTS) return yield among("event_seq", found);
    }
    if ((filter.route ?? filter.state) === undefined) return yield this.#scan(filter, page);
    for (const group of await this.#groups(filter)) yield this.#scan(filter, page, group);
  }

  async #eventsWithId(eventId: string): Promise<number[]> {
    const events = await this.sql.selectFrom("events").select("seq").where(withEventId(eventId)).execute();
    return events.map(({ seq }) => seq);
  }

  /**
   * The jobs whose `column` is among `values`. `|| ''` and `+ 0` keep the planner off all indexes but that column's.
   */
  async #among(column: "id" | "event_seq", values: number[], filter: JobFilter, page: PageRequest) {
    if (values.length === 0) return [];
    // Literals, since there may be more values than a statement can have parameters.
    const list = raw.join(values.map((value) => raw.lit(value)));
    let query = selectJobs(this.sql, "jobs", filter).where(raw<boolean>`${raw.ref(column)} in (${list})`);
    if (filter.route !== undefined) query = query.where(raw`route || ''`, "=", filter.route);
    if (filter.state !== undefined) query = query.where(raw`state || ''`, "=", filter.state);
    return query
      .where(raw`job.id + 0`, ...afterCursor(page))
      .orderBy(raw`job.id + 0`, page.order)
      .limit(page.limit + 1)
      .execute();
  }

  /**
   * The pairs of route and state that have jobs. Open states come first, so that a job which ends between two reads is
   * not missed by both.
   */
  async #groups({ route, state }: JobFilter): Promise<JobGroup[]> {
    const groups = await this.sql
      .selectFrom("job_counts")
      .select(["route", "state"])
      .where("count", ">", 0)
      .where((row) => row.and({ route, state }))
      .execute();
    return groups.sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
  }

  #scan(filter: JobFilter, page: PageRequest, group?: JobGroup): Promise<JobRecord[]> {
    const table = !group ? "jobs" : isOpen(group) ? "open_jobs" : "ended_jobs";
    const within = (range: IdRange) => {
      if (!group) return inRange("id", range);
      const [above, below] = range;
      const { route, state } = group;
      // Each database needs its own form. Without the row comparison, PostgreSQL (`isShared`) may walk the primary key
      // through a million jobs of other routes and states. With it, SQLite would not use the index to jump to the id.
      return this.backend.isShared
        ? raw<boolean>`(route, state, id) > (${route}, ${state}, ${above}) and (route, state, id) < (${route}, ${state}, ${below})`
        : raw<boolean>`route = ${route} and state = ${state} and id > ${above} and id < ${below}`;
    };
    const order = raw.raw(
      (group ? ["route", "state", "id"] : ["id"]).map((column) => `${column} ${page.order}`).join(),
    );
    const ids = this.sql.selectFrom(table).select("id").orderBy(order);
    const { reason, source, type, subject, since, until } = filter;
    const isFiltered = (reason ?? source ?? type ?? subject ?? since ?? until) !== undefined;
    return scan(this.backend, page, {
      scanned: isFiltered ? (range) => ids.where(within(range)) : undefined,
      isSparse: group !== undefined,
      matching: (range) => selectJobs(this.sql, table, filter).where(within(range)).orderBy(order),
    });
  }
}

/** Selects the jobs that match the filter. The caller must apply the filter's `ids`, `route` and `state`. */
function selectJobs(sql: Sql, table: JobTable, filter: JobFilter) {
  const { eventId, since, until } = filter;
  const orNull = <Name extends keyof RowOf<"jobs">>(column: Name) =>
    raw<RowOf<"jobs">[Name]>`${table === "jobs" || column in SCHEMA[table].columns ? raw.ref(column) : raw`null`}`;
  const corrections = sql
    .selectFrom("corrections")
    .select(raw`count(*)`.as("count"))
    .where(raw<boolean>`job_id = job.id`);
  let query = sql
    .selectFrom(`${table} as job` as "jobs as job")
    .innerJoin("events", "events.seq", "job.event_seq")
    .select([
      "job.id",
      "route",
      "state",
      "reason",
      orNull("result").as("result"),
      "detail",
      "attempts",
      "key",
      "priority",
    ])
    .select(["idempotency_key as idempotencyKey", "requeued_from as requeuedFrom"])
    .select(["created_at as createdAt", "updated_at as updatedAt", orNull("due_at").as("dueAt")])
    .select(["event_seq as eventSeq", "event_id as eventId", "correlation_id as correlationId"])
    .select(["source", "type", "subject"])
    .select(raw<number>`${corrections}`.as("corrected"))
    .select((row) =>
      row
        .selectFrom("attempts")
        .select("run_id")
        .whereRef("attempts.job_id", "=", "job.id")
        .whereRef("attempts.number", "=", "job.attempts")
        .as("runId"),
    )
    .where((row) =>
      row.and({
        reason: filter.reason,
        key: filter.key,
        event_seq: filter.eventSeq,
        correlation_id: filter.correlationId,
        source: filter.source,
        type: filter.type,
        subject: filter.subject,
      }),
    );
  if (eventId !== undefined) query = query.where(withEventId(eventId));
  if (since !== undefined) query = query.where("created_at", ">=", since);
  if (until !== undefined) query = query.where("created_at", "<", until);
  return query;
}

function selectAttempts(sql: Sql, jobId: number) {
  return sql
    .selectFrom("attempts")
    .select(["number", "started_at as startedAt", "ended_at as endedAt", "outcome", "detail"])
    .select(["status", "run_id as runId", "excerpt"])
    .where("job_id", "=", jobId)
    .orderBy("number");
}
