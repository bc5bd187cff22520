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
  /** On an ordered route, the subject. The jobs of one lane run one at a time, ordered by `place` or else by id. */
  lane: nullable(text()),
  /** Set for a reprocessed job, which keeps its position in its lane: the id of the original job. */
  place: nullable(integer()),
  /** 1 for a dead letter or discarded job at which no attempt, before or after reprocessing, can have had an effect. */
  had_no_effect: integer(),
};

const jobIndexes = (table: string): Record<string, IndexDefinition> => ({
  [`${table}_by_state`]: { on: "route, state, id" },
  [`${table}_by_event`]: { on: "event_seq" },
});

const OCCUPIES_LANE =
  "(state in ('queued', 'processing', 'waiting') or state = 'dead-lettered' and reason = 'outcome-unknown')";

/** The expressions in the indexes of jobs. A planner uses such an index only for a query that repeats them exactly. */
export const JOB_SQL = {
  isReady: "state = 'queued' and due_at is null and blocked = 0",
  isDelayed: "state = 'queued' and due_at is not null",
  isDead: "state = 'dead-lettered'",
  /** When a queued job is to be dead-lettered as too old. */
  endsAt: "coalesce(deadline_at, expires_at)",
  /** Orders the jobs of one lane. */
  place: "coalesce(place, id)",
  /** Whether the job would keep later jobs of its lane waiting. */
  occupiesLane: OCCUPIES_LANE,
  isInLane: `lane is not null and ${OCCUPIES_LANE}`,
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
      /** The node that has reserved the next write because other nodes kept writing first, and until when. */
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
      /**
       * 1 if a later job of its lane has run and was then removed by retention. Reprocessing this job would then put
       * old data over new.
       */
      overtaken: nullable(integer()),
      /** What a `waiting` job waits for, as JSON. */
      wait: nullable(text()),
      /** The size of the body that the job delivers, in bytes. */
      size: integer(),
      /**
       * How many of the job's attempts may have had an effect, plus 1 if the dead letter that it was reprocessed from
       * may have had one.
       */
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
  /** A body that an operator has corrected, which the job delivers in place of its event's body. */
  corrections: { columns: { job_id: integer(), body: bytes() }, key: ["job_id"] },
  /** How many jobs each route has in each state. Every commit that adds, changes or removes a job updates it. */
  job_counts: {
    columns: { route: text(), state: text<JobState>(), count: integer() },
    key: ["route", "state"],
    withoutRowid: true,
  },
  /** Which job holds each key of a route. See `keyHolder` in `rules/gates.ts`. */
  job_keys: {
    columns: { route: text(), key: text(), job_id: integer(), expires_at: integer() },
    key: ["route", "key"],
    withoutRowid: true,
  },
  /**
   * The rows of `job_keys` whose job has been removed, by when they expire, so that retention can find and delete them.
   */
  lingering_keys: {
    columns: { expires_at: integer(), route: text(), key: text() },
    key: ["expires_at", "route", "key"],
    withoutRowid: true,
  },
  /** What a route's gates have stored of a subject. See `core/subject.ts`. */
  subjects: {
    columns: {
      route: text(),
      subject: text(),
      version: nullable(text()),
      /**
       * The values that the `changed` gate compares, and the times of recent jobs for the loop breaker. Both are JSON.
       */
      last_values: nullable(text()),
      job_times: text(),
      /**
       * The subject's latest job, and the arrival time of the first of the events that debouncing has merged into it.
       */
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
      /**
       * When a node last recorded that its configuration has this route. Used only on PostgreSQL, where nodes'
       * configurations can differ.
       */
      served_at: nullable(integer()),
      /** These three columns are set while the route is paused. */
      paused_at: nullable(integer()),
      paused_by: nullable(text<PauseCause>()),
      pause_reason: nullable(text()),
      /** When a route that is paused because its target is down next starts one job, as a probe. */
      probe_at: nullable(integer()),
      /** No job starts before this time, because the target asked for a delay or the route is being renamed. */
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
