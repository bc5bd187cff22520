import { type InferResult, sql as raw } from "kysely";
import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { Sql } from "../engine.ts";
import type { StoredTrigger } from "../queue.ts";
import { GONE, unlessGone, withEventId } from "./events.ts";
import { beyond, type Page, type PageRequest, toPage } from "./page.ts";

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

export class JobRecords {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async list(filter: JobFilter, page: PageRequest): Promise<Page<JobRecord>> {
    const matching = selectJobs(this.#sql, filter).limit(page.limit + 1);
    const [operator, position] = beyond(page);
    const state = filter.state ?? (filter.reason && "dead-lettered");
    const isLookup = filter.ids ?? filter.key ?? filter.eventSeq ?? filter.eventId ?? filter.correlationId;
    if (isLookup !== undefined || (filter.route ?? state) === undefined) {
      const rows = await matching
        .where((row) => row.and({ route: filter.route, state }))
        .where("jobs.id", operator, position)
        .orderBy("jobs.id", page.order)
        .execute();
      return toPage(rows, page, (job) => job.id);
    }

    // Each route and state is one stretch of an index, however few of all jobs it holds. Naming it as a range keeps
    // a planner from walking the primary key instead, through a million jobs in other states.
    const rows: JobRecord[] = [];
    for (const group of await this.#groups(filter.route, state)) {
      const place = raw`(jobs.route, jobs.state, jobs.id)`;
      const [from, to] = page.order === "asc" ? [position, Number.MAX_SAFE_INTEGER] : [0, position];
      const stretch = await matching
        .where(place, ">", raw`(${group.route}, ${group.state}, ${from})`)
        .where(place, "<", raw`(${group.route}, ${group.state}, ${to})`)
        .orderBy("jobs.route", page.order)
        .orderBy("jobs.state", page.order)
        .orderBy("jobs.id", page.order)
        .execute();
      rows.push(...stretch);
    }
    rows.sort((a, b) => (page.order === "asc" ? a.id - b.id : b.id - a.id));
    // A job that changed its state between two reads is in both.
    const distinct = rows.filter((job, index) => job.id !== rows[index - 1]?.id);
    return toPage(distinct, page, (job) => job.id);
  }

  find(id: number): Promise<JobRecord | undefined> {
    return selectJobs(this.#sql, { ids: [id] }).executeTakeFirst();
  }

  /** The attempts that have ended, oldest first. */
  attempts(id: number): Promise<AttemptRecord[]> {
    return selectAttempts(this.#sql, id).execute();
  }

  /** Whether it is a dead letter, or was discarded, and no attempt at its work can have taken effect. */
  async hadNoEffect(id: number): Promise<boolean> {
    const row = await this.#sql.selectFrom("jobs").select("had_no_effect").where("id", "=", id).executeTakeFirst();
    return row?.had_no_effect === 1;
  }

  /** What the job delivers: its event, with an operator's correction if there is one. Rejects once that is gone. */
  trigger(id: number): Promise<StoredTrigger | undefined> {
    return this.#sql
      .selectFrom("jobs")
      .innerJoin("events", "events.seq", "jobs.event_seq")
      .leftJoin("corrections", "job_id", "id")
      .select((row) => row.fn.coalesce("corrections.body", "events.body").as("body"))
      .select(["content_type as contentType", "headers", "queries", "file", ...GONE])
      .where("id", "=", id)
      .executeTakeFirst()
      .then(unlessGone);
  }

  #groups(route: string | undefined, state: JobState | undefined): Promise<{ route: string; state: JobState }[]> {
    return this.#sql
      .selectFrom("job_counts")
      .select(["route", "state"])
      .where("count", ">", 0)
      .where((row) => row.and({ route, state }))
      .execute();
  }
}

/** Applies all of the filter but its route and state. */
function selectJobs(sql: Sql, filter: JobFilter) {
  const { ids, eventId, since, until } = filter;
  const corrections = sql
    .selectFrom("corrections")
    .select(raw`count(*)`.as("count"))
    .where(raw<boolean>`job_id = jobs.id`);
  let query = sql
    .selectFrom("jobs")
    .innerJoin("events", "events.seq", "jobs.event_seq")
    .select(["jobs.id", "route", "state", "reason", "result", "detail", "attempts", "key", "priority"])
    .select(["idempotency_key as idempotencyKey", "requeued_from as requeuedFrom"])
    .select(["created_at as createdAt", "updated_at as updatedAt", "due_at as dueAt"])
    .select(["event_seq as eventSeq", "event_id as eventId", "correlation_id as correlationId"])
    .select(["source", "type", "subject"])
    .select(raw<number>`${corrections}`.as("corrected"))
    .select((row) =>
      row
        .selectFrom("attempts")
        .select("run_id")
        .whereRef("attempts.job_id", "=", "jobs.id")
        .whereRef("attempts.number", "=", "jobs.attempts")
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
  if (ids !== undefined) query = query.where("jobs.id", "in", ids);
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
