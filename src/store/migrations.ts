// The statements that bring a store, empty or of format 1, to the current format. Each database runs them in one
// transaction. New tables are made from the declarations in `schema/`.
import { addColumn, createIndexes, createJobsView, createSchema, createTable, type SqlDialect } from "./schema/ddl.ts";
import { indexedMark, indexRows, SEARCHED_TABLES } from "./schema/events.ts";
import { FORMAT, type TableName } from "./schema/index.ts";

export const WAITING_FOR_MIGRATION: MigrationProgress = { task: "waiting for the node that is migrating it" };

/** An empty store has format 0. */
export const isOlderFormat = (format: number): boolean => format > 0 && format < FORMAT;

export interface MigrationProgress {
  /** What has just begun, such as "copying ended jobs". */
  task: string;
  /**
   * The step's number, from 1, and the number of steps. Both are missing while this node waits for another to migrate.
   */
  step?: number;
  steps?: number;
}

export type ReportMigration = (progress: MigrationProgress) => void;

/**
 * The statements to run on a store of this format. Each step of a migration is reported as it begins. Creating a new
 * store is not reported.
 */
export function* statementsFrom(format: number, dialect: SqlDialect, report?: ReportMigration): Generator<string> {
  if (format === 0) yield createSchema(dialect).join(";\n");
  if (!isOlderFormat(format)) return;

  const steps = Object.entries(fromFormat1(dialect));
  for (const [index, [task, statements]] of steps.entries()) {
    report?.({ task, step: index + 1, steps: steps.length });
    yield* statements;
  }
}

const NEW_TABLES: TableName[] = [
  "queue_head",
  "leases",
  "open_jobs",
  "ended_jobs",
  "corrections",
  "decision_batches",
  "retention_deferrals",
  "names",
  "previews",
  "search_index",
];

const IS_OPEN = "state in ('queued', 'processing', 'waiting', 'dead-lettered')";

/** The holder of every lease that is migrated from format 1. No worker has this name, so nobody renews the lease. */
const FORMAT_1_HOLDER = "'format-1'";

/**
 * Format 1 treated HTTP 500 as a call without effect, and did not record that a local flow had failed half way. So each
 * attempt of a job that did not complete is marked as possibly having had an effect, unless it was answered with 3xx,
 * 4xx or 503 and the job has no journal.
 */
const MARK_PARTIAL_ATTEMPTS = `
update attempts set is_partial = 1
where job_id in (select id from jobs where state not in ('completed', 'superseded') and attempts > 0)
  and (coalesce(status, 0) not between 300 and 499 and coalesce(status, 0) <> 503
    or job_id in (select id from jobs join journal_entries using (event_seq, route)))`;

/**
 * Matches the jobs of one event on one route. `|| ''` keeps the planner from reading all of the route's jobs through
 * its index.
 */
const SAME_EVENT_AND_ROUTE = "tried.event_seq = jobs.event_seq and tried.route || '' = jobs.route";

/**
 * Over all jobs of the same event and route, counts the attempts that may have had an effect, and the earlier dead
 * letters that were in doubt.
 */
const POSSIBLE_EFFECTS = `case when jobs.attempts = 0 and requeued_from is null then 0 else
  (select count(*) from jobs as tried join attempts on job_id = tried.id
    where ${SAME_EVENT_AND_ROUTE} and (outcome in ('unknown', 'pending') or is_partial = 1))
  + (select count(*) from jobs as tried where ${SAME_EVENT_AND_ROUTE} and tried.id < jobs.id and reason = 'outcome-unknown') end`;

const HAD_NO_EFFECT = `case when state in ('dead-lettered', 'discarded') and reason <> 'outcome-unknown'
  then case when ${POSSIBLE_EFFECTS} = 0 then 1 else 0 end else 0 end`;

const KEPT_COLUMNS = `id, event_seq, route, state, reason, detail, key, idempotency_key, priority, attempts, created_at,
  updated_at, requeued_from, lane, place`;

const COPY_OPEN_JOBS = `
insert into open_jobs (${KEPT_COLUMNS}, expires_at, deadline_at, blocked, wait, lease_token,
  overtaken, holder, due_at, size, possible_effects, had_no_effect)
select ${KEPT_COLUMNS}, expires_at, deadline_at, blocked, wait, lease_token,
  (select overtaken from jobs as first where first.id = coalesce(jobs.place, jobs.id)),
  case when lease_token is not null then ${FORMAT_1_HOLDER} end,
  case when lease_token is null then due_at end,
  coalesce(length(corrected_body), (select length(body) from events where seq = event_seq), 0),
  ${POSSIBLE_EFFECTS}, ${HAD_NO_EFFECT}
from jobs where ${IS_OPEN}`;

const COPY_LEASES = `
insert into leases (holder, held_until)
select ${FORMAT_1_HOLDER}, coalesce(lease_until, 0) from jobs where lease_token is not null order by 2 desc limit 1`;

const COPY_ENDED_JOBS = `
insert into ended_jobs (${KEPT_COLUMNS}, result, had_no_effect)
select ${KEPT_COLUMNS}, result, ${HAD_NO_EFFECT} from jobs where not ${IS_OPEN}`;

const COPY_CORRECTIONS = `
insert into corrections (job_id, body) select id, corrected_body from jobs where corrected_body is not null`;

/** Format 1 calls the table of retention's deferred rows `put_off`. */
const MOVE_DEFERRALS = [
  "insert into retention_deferrals (task, since, id) select walk, since, id from put_off",
  "drop table put_off",
];

const FILL_HEAD = `
insert into queue_head (id, revision, last_event, last_job)
values (1, 0, (select coalesce(max(seq), 0) from events), (select coalesce(max(id), 0) from jobs))`;

const FILL_SEARCH_INDEX = SEARCHED_TABLES.flatMap((table) => {
  const newest = `(select ${table === "events" ? "last_event" : "last_job"} from queue_head)`;
  return [
    ...indexRows(table, 0, newest),
    `insert into marks (name, value) values ('${indexedMark(table)}', ${newest})`,
  ];
});

const FORMAT_1_TABLES = `events, verdicts, jobs, subjects, callbacks, replies, reply_links, subscribers, effects,
  effect_history, attempts, job_keys, lingering_keys, put_off, job_counts, routes, duties, audit, audit_jobs, tokens,
  source_tallies, route_tallies, marks, alerts, notices, concerns, sessions, downloads, notes, hints, loose_snapshots,
  journal_entries, journal_notes`;

/**
 * Waits for the writes that a node of format 1 has under way, so that all it has acknowledged is copied. Such a node
 * locks the tables in another order, which can deadlock. If the server then cancels this statement's locking, the loop
 * tries again.
 */
const LOCK_TABLES = `
do $$ begin
  loop
    begin
      lock table ${FORMAT_1_TABLES};
      return;
    exception when deadlock_detected then null;
    end;
  end loop;
end $$`;

/**
 * Drops format 1's functions and triggers. A node of format 1 begins each transaction by calling `begin_write`, so from
 * then on it can neither store events nor claim jobs.
 */
const DROP_RULES = `
drop trigger pass_turn on jobs;
drop trigger count_new_jobs on jobs;
drop trigger count_changed_jobs on jobs;
drop function pass_turn, count_jobs, begin_write, announce, commit_batch, accept, save_progress, add_job,
  add_for_subject, insert_job, supersede, is_untried, settle, renew, claim_route, sweep, recover_lost, follow_up,
  start_ready, first_start_at, counted_day, budget_left, opens_at, allowance, after_starts`;

/**
 * Makes each integer column a bigint, and each text column compare as bytes. Columns that need no change are left out,
 * or their indexes would be rebuilt.
 */
const CONVERT_COLUMNS = `
do $$
declare
  statement text;
begin
  for statement in
    select format('alter table %s %s', attrelid::regclass, string_agg(format('alter %I type %s', attname,
      case atttypid when 'text'::regtype then 'text collate "C"' else 'bigint' end), ', '))
    from pg_attribute
    where attrelid = any ('{${FORMAT_1_TABLES}}'::regclass[]) and attrelid <> 'jobs'::regclass and attnum > 0
      and (atttypid = 'integer'::regtype or atttypid = 'text'::regtype and attcollation <> '"C"'::regcollation)
    group by attrelid
  loop
    execute statement;
  end loop;
end $$`;

/**
 * Continues the ids from format 1's sequences, which may be ahead of the rows, since no id may be given twice. The
 * jobs' sequence is dropped later, with their table.
 */
const TAKE_OVER_SEQUENCES = `
update queue_head set
  last_event = greatest(last_event, (select last_value from events_seq_seq where is_called)),
  last_job = greatest(last_job, (select last_value from jobs_id_seq where is_called));
alter table events alter seq drop identity`;

/** The statements of each step, in order, by what the step does. */
function fromFormat1(dialect: SqlDialect): Record<string, string[]> {
  const onPostgres = (...statements: string[]) => (dialect === "postgres" ? statements : []);
  return {
    "preparing the tables": [
      ...onPostgres(LOCK_TABLES, DROP_RULES),
      "drop index events_by_correlation",
      "drop index events_by_subject",
      ...onPostgres(CONVERT_COLUMNS),
      ...NEW_TABLES.map((table) => createTable(dialect, table)),
      addColumn(dialect, "events", "digest"),
      addColumn(dialect, "events", "by_content"),
      addColumn(dialect, "attempts", "is_partial"),
      addColumn(dialect, "effect_history", "was_in_doubt"),
      ...MOVE_DEFERRALS,
      FILL_HEAD,
      ...onPostgres(TAKE_OVER_SEQUENCES),
    ],
    "marking attempts that may have had an effect": [MARK_PARTIAL_ATTEMPTS],
    "copying open jobs": [COPY_OPEN_JOBS, COPY_LEASES, COPY_CORRECTIONS],
    "copying ended jobs": [COPY_ENDED_JOBS],
    "removing the old table of jobs": [
      // The table is emptied first: to drop a full one, SQLite would keep a copy of each of its pages in memory.
      ...(dialect === "sqlite" ? ["delete from jobs"] : []),
      // This also drops the table's triggers and indexes. The new indexes need those names.
      "drop table jobs",
      createJobsView(dialect),
    ],
    "indexing open jobs": createIndexes("open_jobs"),
    "indexing ended jobs": createIndexes("ended_jobs"),
    "indexing names for search": FILL_SEARCH_INDEX,
    "indexing events and effects": [
      ...createIndexes("events", "events_by_content"),
      ...createIndexes("effects", "effects_by_expiry"),
      // Until the next vacuum, the planner would otherwise know nothing of what is new or converted.
      ...onPostgres("analyze open_jobs, ended_jobs, events, attempts, search_index"),
    ],
  };
}
