// The tables of jobs, and of the state that decides which jobs are made and run.

import type { DeadLetterReason, JobResult, JobState, PauseCause } from "../../core/job.ts";
import {
  bytes,
  type IndexDefinition,
  integer,
  nullable,
  real,
  type TableDefinition,
  text,
  zeroByDefault,
} from "./table.ts";

/** The columns that open and ended jobs share. */
const JOB_COLUMNS = {
  id: integer(),
  event_seq: integer(),
  route: text(),
  state: text<JobState>(),
  reason: nullable(text<DeadLetterReason>()),
  detail: nullable(text()),
  key: nullable(text()),
  idempotency_key: text(),
  priority: integer(),
  attempts: zeroByDefault(),
  created_at: integer(),
  /** While the job is `processing`, this is when its attempt began. */
  updated_at: integer(),
  /** The dead letter that this job was reprocessed from. */
  requeued_from: nullable(integer()),
  /** On an ordered route, the subject. Jobs of one lane run one at a time, in the order of their places. */
  lane: nullable(text()),
  /** The id of the job whose place in its lane a reprocessed job takes. Any other job's place is its own id. */
  place: nullable(integer()),
  /** 1 for a dead letter or discarded job at which no attempt, before or after reprocessing, can have had an effect. */
  had_no_effect: integer(),
};

const jobIndexes = (table: string): Record<string, IndexDefinition> => ({
  [`${table}_by_state`]: { on: "route, state, id" },
  [`${table}_by_event`]: { on: "event_seq" },
});

const HOLDS_A_PLACE =
  "(state in ('queued', 'processing', 'waiting') or state = 'dead-lettered' and reason = 'outcome-unknown')";

/** The expressions in the indexes of jobs. A planner uses such an index only for a query that repeats them exactly. */
export const JOB_SQL = {
  isReady: "state = 'queued' and due_at is null and blocked = 0",
  isDelayed: "state = 'queued' and due_at is not null",
  isDead: "state = 'dead-lettered'",
  /** When a queued job is dead-lettered for its age. */
  endsAt: "coalesce(deadline_at, expires_at)",
  /** Orders the jobs of one lane. */
  place: "coalesce(place, id)",
  /** Whether the job would keep later jobs of its lane waiting. */
  holdsAPlace: HOLDS_A_PLACE,
  isInLane: `lane is not null and ${HOLDS_A_PLACE}`,
};

export const JOB_TABLES = {
  /** Exactly one row. On PostgreSQL, a commit is written only if `revision` is still what the commit read. */
  queue_head: {
    columns: {
      id: integer(),
      revision: integer(),
      /** The highest `seq` of an event, and the highest id of a job, that were ever given. */
      last_event: integer(),
      last_job: integer(),
      /** The node that has reserved the next write, because it kept losing the race for it, and until when. */
      reserved_by: nullable(text()),
      reserved_until: nullable(integer()),
    },
    key: ["id"],
  },
  /** One row for each worker. Every job that names the holder is leased until `held_until`. */
  leases: { columns: { holder: text(), held_until: integer() }, key: ["holder"], withoutRowid: true },
  /** The jobs that are queued, processing, waiting or dead-lettered. */
  open_jobs: {
    columns: {
      ...JOB_COLUMNS,
      /**
       * For a queued job, when its delay ends; null once it is ready, which puts it in the index that claims read. For
       * a waiting job, when to follow it up; null while it is leased.
       */
      due_at: nullable(integer()),
      /** When the job's time to live ends. It counts only until the first attempt, which sets `deadline_at`. */
      expires_at: nullable(integer()),
      deadline_at: nullable(integer()),
      /** `lease_token` and `holder` are null unless the job is leased. */
      lease_token: nullable(text()),
      holder: nullable(text()),
      /** 1 while another job of its lane goes first. */
      blocked: zeroByDefault(),
      /** 1 once retention has removed a later job of its lane that had run. */
      overtaken: nullable(integer()),
      /** What a `waiting` job waits for, as JSON. */
      wait: nullable(text()),
      /** The size of the body that the job delivers, in bytes. */
      size: integer(),
      /** Above 0 if an attempt, by this job or those that it was reprocessed from, may have had an effect. */
      possible_effects: integer(),
    },
    key: ["id"],
    indexes: {
      ...jobIndexes("open_jobs"),
      jobs_ready: { on: "route, priority desc, id", where: JOB_SQL.isReady },
      jobs_waiting: { on: "route, due_at", where: "state = 'waiting'" },
      jobs_due: { on: "route, due_at", where: JOB_SQL.isDelayed },
      jobs_ending: { on: `route, ${JOB_SQL.endsAt}`, where: `state = 'queued' and ${JOB_SQL.endsAt} is not null` },
      jobs_by_lane: { on: "route, lane", where: "lane is not null" },
      jobs_in_lane: { on: `route, lane, blocked, ${JOB_SQL.place}`, where: JOB_SQL.isInLane },
      jobs_dead: { on: "route, reason, updated_at", where: JOB_SQL.isDead },
    },
    // Every change of state leaves a dead index entry, which claims have to skip until a vacuum.
    vacuumAfter: 10_000,
  },
  /** The jobs that are completed, superseded, requeued or discarded. Each is appended once, as it ends. */
  ended_jobs: {
    columns: { ...JOB_COLUMNS, result: nullable(text<JobResult>()) },
    key: ["id"],
    indexes: {
      ...jobIndexes("ended_jobs"),
      jobs_run_in_lane: { on: `route, lane, ${JOB_SQL.place}`, where: "lane is not null and state = 'completed'" },
    },
  },
  /** An operator's correction, which the job delivers in place of its event's body. */
  corrections: { columns: { job_id: integer(), body: bytes() }, key: ["job_id"] },
  /** How many jobs each route has in each state. Every commit that adds, changes or removes a job updates it. */
  job_counts: {
    columns: { route: text(), state: text<JobState>(), count: integer() },
    key: ["route", "state"],
    withoutRowid: true,
  },
  job_keys: {
    columns: { route: text(), key: text(), job_id: integer(), expires_at: integer() },
    key: ["route", "key"],
    withoutRowid: true,
  },
  /** The keys that have outlived their jobs, in the order in which they run out. */
  lingering_keys: {
    columns: { expires_at: integer(), route: text(), key: text() },
    key: ["expires_at", "route", "key"],
    withoutRowid: true,
  },
  /** A route's memory of a subject. See `core/subject.ts`. */
  subjects: {
    columns: {
      route: text(),
      subject: text(),
      version: nullable(text()),
      /** `last_values` and `job_times` are JSON. */
      last_values: nullable(text()),
      job_times: text(),
      /** The subject's latest job, and when the first of the events that were debounced into that job came. */
      job_id: nullable(integer()),
      waiting_since: nullable(integer()),
    },
    key: ["route", "subject"],
    withoutRowid: true,
  },
  routes: {
    columns: {
      name: text(),
      /** The earliest that a route with a rate may start its next job. */
      next_start_at: nullable(real()),
      /** When a node last recorded that its configuration has this route. Unused on a store that is not shared. */
      served_at: nullable(integer()),
      /** These three columns are set while the route is paused. */
      paused_at: nullable(integer()),
      paused_by: nullable(text<PauseCause>()),
      pause_reason: nullable(text()),
      /** When a route that will resume by itself next lets one job through. */
      probe_at: nullable(integer()),
      /** The target asked for no calls before this. */
      held_until: nullable(integer()),
      /** A day, counted from 1970 in UTC, and the number of calls started on it. */
      budget_day: nullable(integer()),
      budget_used: nullable(integer()),
    },
    key: ["name"],
    withoutRowid: true,
  },
} satisfies Record<string, TableDefinition>;

/** The columns of the view `jobs`, which holds every job. A column that a job's table lacks is null. */
export const JOBS_VIEW = { ...JOB_TABLES.ended_jobs.columns, due_at: JOB_TABLES.open_jobs.columns.due_at };
