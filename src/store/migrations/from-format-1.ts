// The migration from format 1. It makes its new tables from the declarations, so it always leads to the current format.

import { addColumn, createIndexes, createJobsView, createTable, type SqlDialect } from "../schema/ddl.ts";
import type { TableName } from "../schema/index.ts";
import { indexedMark, indexRows, SEARCHED_TABLES } from "../schema/search.ts";
import { CONVERT_COLUMNS, DROP_RULES, LOCK_TABLES, TAKE_OVER_SEQUENCES } from "./postgres-format-1.ts";

const NEW_TABLES: TableName[] = [
  "queue_head",
  "leases",
  "open_jobs",
  "ended_jobs",
  "corrections",
  "decision_portions",
  "names",
  "previews",
  "search_index",
];

const IS_OPEN = "state in ('queued', 'processing', 'waiting', 'dead-lettered')";

/** Holds every lease of format 1. No worker has this name, so nobody renews them. */
const HOLDER = "'format-1'";

/**
 * Format 1 took a 500 for a call without effect, and did not note a run that failed half way. So of its attempts,
 * only those that the target itself turned away count as having had none.
 */
const MARK_PARTIAL_ATTEMPTS = `
update attempts set is_partial = 1
where job_id in (select id from jobs where state not in ('completed', 'superseded') and attempts > 0)
  and (coalesce(status, 0) not between 300 and 499 and coalesce(status, 0) <> 503
    or job_id in (select id from jobs join journal_entries using (event_seq, route)))`;

/** As an expression, the route keeps a planner from the index of routes, which would have it read a whole one. */
const SAME_WORK = "tried.event_seq = jobs.event_seq and tried.route || '' = jobs.route";

const POSSIBLE_EFFECTS = `case when jobs.attempts = 0 and requeued_from is null then 0 else
  (select count(*) from jobs as tried join attempts on job_id = tried.id
    where ${SAME_WORK} and (outcome in ('unknown', 'pending') or is_partial = 1))
  + (select count(*) from jobs as tried where ${SAME_WORK} and tried.id < jobs.id and reason = 'outcome-unknown') end`;

const HAD_NO_EFFECT = `case when state in ('dead-lettered', 'discarded') and reason <> 'outcome-unknown'
  then case when ${POSSIBLE_EFFECTS} = 0 then 1 else 0 end else 0 end`;

const KEPT_COLUMNS = `id, event_seq, route, state, reason, detail, key, idempotency_key, priority, attempts, created_at,
  updated_at, requeued_from, lane, place`;

const COPY_OPEN_JOBS = `
insert into open_jobs (${KEPT_COLUMNS}, expires_at, deadline_at, blocked, wait, lease_token,
  overtaken, holder, due_at, size, doubts, had_no_effect)
select ${KEPT_COLUMNS}, expires_at, deadline_at, blocked, wait, lease_token,
  (select overtaken from jobs as first where first.id = coalesce(jobs.place, jobs.id)),
  case when lease_token is not null then ${HOLDER} end,
  case when lease_token is null then due_at end,
  coalesce(length(corrected_body), (select length(body) from events where seq = event_seq), 0),
  ${POSSIBLE_EFFECTS}, ${HAD_NO_EFFECT}
from jobs where ${IS_OPEN}`;

const COPY_LEASES = `
insert into leases (holder, held_until)
select ${HOLDER}, coalesce(lease_until, 0) from jobs where lease_token is not null order by 2 desc limit 1`;

const COPY_ENDED_JOBS = `
insert into ended_jobs (${KEPT_COLUMNS}, result, had_no_effect)
select ${KEPT_COLUMNS}, result, ${HAD_NO_EFFECT} from jobs where not ${IS_OPEN}`;

const COPY_CORRECTIONS = `
insert into corrections (job_id, body) select id, corrected_body from jobs where corrected_body is not null`;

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

/** The statements of each step, in order, by what the step does. */
export function fromFormat1(dialect: SqlDialect): Record<string, string[]> {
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
      FILL_HEAD,
      ...onPostgres(TAKE_OVER_SEQUENCES),
    ],
    "marking attempts that may have had an effect": [MARK_PARTIAL_ATTEMPTS],
    "copying open jobs": [COPY_OPEN_JOBS, COPY_LEASES, COPY_CORRECTIONS],
    "copying ended jobs": [COPY_ENDED_JOBS],
    "removing the old table of jobs": [
      // While SQLite drops a table, it keeps a copy of each page in memory. It keeps none while it empties one.
      ...(dialect === "sqlite" ? ["delete from jobs"] : []),
      // Its triggers go with it, and so do its indexes, whose names the new ones need.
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
