// The queries that the rules can ask, in SQL that both databases understand. They only read rows, and decide nothing.
import { JOB_SQL, type RowOf } from "../schema/index.ts";

export type KeyPart = string | number;

/**
 * A query whose parameters are called its key: each `?` is the key's next part. `indexed by` is for SQLite, and is
 * removed for PostgreSQL.
 */
export interface RowQuery<Key extends KeyPart[] = KeyPart[], Found = unknown> {
  name: string;
  sql: string;
  /** Never set. It only carries the types of the key and of the rows. */
  types?: (key: Key) => Found;
}

/**
 * Gives a query's rows as they were at the start of the commit. On PostgreSQL every query gives no rows at first; all
 * the queries are then answered at once, and the rules run again. So a rule must not take missing rows for an error,
 * and must change nothing but its draft.
 */
export type ReadRows = <Key extends KeyPart[], Found>(query: RowQuery<Key, Found>, ...key: Key) => Found[];

let count = 0;

export function defineQuery<Key extends KeyPart[], Found>(sql: string): RowQuery<Key, Found> {
  return { name: `query ${++count}`, sql };
}

export type EarlierEvent = Pick<RowOf<"events">, "seq" | "correlation_id" | "digest">;
export type JobSummaryRow = Pick<
  RowOf<"jobs">,
  "id" | "state" | "reason" | "attempts" | "requeued_from" | "had_no_effect"
>;
type OpenJob = RowOf<"open_jobs">;
export type EventIdKey = [eventId: string, source: string, idScope: string, since: number];
type FirstOfRoute = [route: string, limit: number];

/** Without the `+ 0`, SQLite would plan the statement anew for each value of the limit. */
const LIMIT = "limit ? + 0";
const EARLIER_EVENT = "seq, correlation_id, digest";
const JOB_SUMMARY = "id, state, reason, attempts, requeued_from, had_no_effect";
const WITH_ID = "event_id = ? and duplicate_of is null and source = ? and id_scope = ? and received_at > ?";
const WITH_CONTENT = `select ${EARLIER_EVENT} from events indexed by events_by_content
  where digest = ? and by_content is not null and source = ? and received_at > ?`;
const WITH_EXPIRY = `select * from open_jobs indexed by jobs_ending
  where route = ? and state = 'queued' and ${JOB_SQL.endsAt} is not null`;

export const QUERIES = {
  head: defineQuery<[], RowOf<"queue_head">>("select * from queue_head"),
  leases: defineQuery<[], RowOf<"leases">>("select * from leases"),
  closedNames: defineQuery<[], Pick<RowOf<"names">, "kind" | "name">>(
    "select kind, name from names where renamed_to is not null",
  ),
  route: defineQuery<[route: string], RowOf<"routes">>("select * from routes where name = ?"),
  counts: defineQuery<[route: string], RowOf<"job_counts">>("select * from job_counts where route = ?"),

  firstWithId: defineQuery<EventIdKey, EarlierEvent>(
    `select ${EARLIER_EVENT} from events where ${WITH_ID} and by_content is null limit 1`,
  ),
  // `+ 0` makes the planner use the index of event ids, and not walk back through all events by `seq`.
  latestWithId: defineQuery<EventIdKey, EarlierEvent>(
    `select ${EARLIER_EVENT} from events where ${WITH_ID} order by seq + 0 desc limit 1`,
  ),
  withContent: defineQuery<[digest: string, source: string, since: number], EarlierEvent>(`${WITH_CONTENT} limit 1`),
  withContentAndId: defineQuery<[digest: string, source: string, since: number, eventId: string], EarlierEvent>(
    `${WITH_CONTENT} and event_id || '' = ? limit 1`,
  ),
  payload: defineQuery<[seq: number, maxBytes: number], Pick<RowOf<"events">, "body" | "payload_gone">>(
    "select body, payload_gone from events where seq = ? and length(body) <= ?",
  ),
  jobsWithId: defineQuery<EventIdKey, JobSummaryRow & { route: string }>(
    `select ${JOB_SUMMARY}, route from events join jobs on event_seq = seq where ${WITH_ID}`,
  ),

  openJob: defineQuery<[id: number], OpenJob>("select * from open_jobs where id = ?"),
  endedJob: defineQuery<[id: number], JobSummaryRow>(`select ${JOB_SUMMARY} from ended_jobs where id = ?`),
  /** A job's event, unless the event's payload has been removed. */
  eventOfJob: defineQuery<[id: number], { seq: number }>(
    "select seq from jobs join events on seq = event_seq where id = ? and payload_gone is null",
  ),
  ready: defineQuery<FirstOfRoute, OpenJob>(`select * from open_jobs indexed by jobs_ready
    where route = ? and ${JOB_SQL.isReady} order by priority desc, id ${LIMIT}`),
  delayed: defineQuery<FirstOfRoute, OpenJob>(`select * from open_jobs indexed by jobs_due
    where route = ? and ${JOB_SQL.isDelayed} order by due_at ${LIMIT}`),
  ending: defineQuery<FirstOfRoute, OpenJob>(`${WITH_EXPIRY} order by ${JOB_SQL.endsAt} ${LIMIT}`),
  expiring: defineQuery<FirstOfRoute, OpenJob>(
    `${WITH_EXPIRY} and deadline_at is null order by ${JOB_SQL.endsAt} ${LIMIT}`,
  ),
  waiting: defineQuery<FirstOfRoute, OpenJob>(`select * from open_jobs indexed by jobs_waiting
    where route = ? and state = 'waiting' and due_at is not null order by due_at ${LIMIT}`),
  lane: defineQuery<
    [route: string, lane: string, limit: number],
    OpenJob
  >(`select * from open_jobs indexed by jobs_in_lane
    where route = ? and lane = ? and ${JOB_SQL.isInLane} order by blocked, ${JOB_SQL.place} ${LIMIT}`),
  /**
   * The jobs that one worker holds. `holder` has no index, but each route has only a few leased jobs to look through.
   */
  leasedTo: defineQuery<[holder: string], OpenJob>(`select * from (
      select * from open_jobs where route in (select route from job_counts) and state = 'processing'
      union all select * from open_jobs indexed by jobs_waiting
        where route in (select route from job_counts) and state = 'waiting' and due_at is null
    ) as leased where holder = ?`),

  lastAction: defineQuery<[scope: string, key: string, owner: string], Pick<RowOf<"effect_history">, "action">>(
    "select action from effect_history where scope = ? and key = ? and owner || '' = ? order by id desc limit 1",
  ),
};
