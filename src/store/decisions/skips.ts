// Why a decision skips a job: the job is no longer as the decision's author saw it, or a later job of its subject has
// run.

import { sql as raw } from "kysely";
import { getOrMake } from "../../core/collections.ts";
import { type DeadLetterReason, type DecisionAction, type JobState, scopeOfDecision } from "../../core/job.ts";
import type { Sql } from "../backend.ts";
import type { DecidedJob } from "../rules/decisions.ts";
import { JOB_SQL } from "../schema/index.ts";

/** The state in which each action leaves a job, and the words for it in a message. */
const DECIDED: Record<DecisionAction, { state: JobState; words: string }> = {
  reprocess: { state: "requeued", words: "reprocessed" },
  discard: { state: "discarded", words: "discarded" },
  confirm: { state: "completed", words: "confirmed as done" },
  withdraw: { state: "dead-lettered", words: "withdrawn" },
};

const OVERTAKEN = "A later job of its subject has run since. Force the decision to run it out of order.";
const PLACE_IN_LANE = raw.raw<number>(JOB_SQL.place);

type CurrentJob = Awaited<ReturnType<typeof readJobs>>[number];
type PastDecision = Awaited<ReturnType<typeof readDecisions>>[number];

export interface DecisionItem extends DecidedJob {
  /**
   * The dead letter's reason as the decision's author saw it. A late callback can change the reason, and the job is
   * then skipped.
   */
  seenReason?: DeadLetterReason | null;
  skippedBecause?: string | undefined;
}

export interface DecisionTerms {
  action: DecisionAction;
  /** Reprocesses a dead letter even if a later job of its subject has run. */
  force: boolean;
}

/** Gives the items, with `skippedBecause` set on those that the decision must leave alone. */
export async function markSkipped(sql: Sql, items: DecisionItem[], terms: DecisionTerms): Promise<DecisionItem[]> {
  const checked = await skipChanged(sql, terms.action, items);
  return terms.force ? checked : skipOvertaken(sql, checked);
}

export function idsOf(items: DecisionItem[]): number[] {
  return items.map((item) => item.jobId);
}

async function skipChanged(sql: Sql, action: DecisionAction, items: DecisionItem[]): Promise<DecisionItem[]> {
  const { state } = scopeOfDecision(action);
  const jobs = new Map((await readJobs(sql, items)).map((job) => [job.id, job]));
  const changed = items.filter(({ jobId, seenReason }) => {
    const job = jobs.get(jobId);
    return job?.state !== state || (seenReason && job.reason !== seenReason);
  });
  if (changed.length === 0) return items;

  const latest = new Map((await readDecisions(sql, changed)).map((decided) => [decided.jobId, decided]));
  const changedItems = new Set(changed);
  return items.map((item) => {
    if (!changedItems.has(item)) return item;
    return { ...item, requeue: undefined, skippedBecause: whatBecameOf(jobs.get(item.jobId), latest.get(item.jobId)) };
  });
}

function whatBecameOf(job: CurrentJob | undefined, decided: PastDecision | undefined): string {
  if (!job) return "It has ended, and its history has been removed.";
  if (decided && DECIDED[decided.action].state === job.state) {
    const { action, actor, at, auditId } = decided;
    return `It was ${DECIDED[action].words} by ${actor} at ${new Date(at).toISOString()} (audit entry ${auditId}).`;
  }
  if (job.state === "superseded") {
    return `It was superseded at ${new Date(job.updatedAt).toISOString()}. ${job.detail ?? ""}`.trim();
  }
  return job.state === "dead-lettered"
    ? `It is now a dead letter with the reason ${job.reason}.`
    : `It is now ${job.state}.`;
}

function readJobs(sql: Sql, items: DecisionItem[]) {
  return sql
    .selectFrom("jobs")
    .select(["id", "state", "reason", "detail", "updated_at as updatedAt"])
    .where("id", "in", idsOf(items))
    .execute();
}

/** The decisions that changed these jobs, oldest first. */
function readDecisions(sql: Sql, items: DecisionItem[]) {
  return sql
    .selectFrom("audit_jobs")
    .innerJoin("audit", "audit.id", "audit_id")
    .select(["job_id as jobId", "audit_id as auditId", "action", "actor", "at"])
    .where("job_id", "in", idsOf(items))
    .where("skipped_because", "is", null)
    .orderBy("audit_id")
    .$narrowType<{ action: DecisionAction }>()
    .execute();
}

/** On an ordered route, running a dead letter after a later job of its subject would put old data over new. */
async function skipOvertaken(sql: Sql, items: DecisionItem[]): Promise<DecisionItem[]> {
  const ids = items.flatMap((item) => (item.requeue?.isOrdered ? item.jobId : []));
  if (ids.length === 0) return items;
  const jobs = await sql
    .selectFrom("open_jobs")
    .select(["id", "route", "lane", "overtaken", PLACE_IN_LANE.as("place")])
    .where("id", "in", ids)
    .orderBy(PLACE_IN_LANE)
    .execute();
  // Each lane is queried once, through its earliest job here, however many of its jobs the decision has.
  const earliest = new Map<string, number>();
  const earliestInLane = ({ id, route, lane }: (typeof jobs)[number]) =>
    getOrMake(earliest, JSON.stringify([route, lane]), () => id);
  const lastRun = await lastPlacesRun(sql, [...new Set(jobs.map(earliestInLane))]);
  // Once retention has removed the later job that ran, only the column `overtaken` shows that there was one.
  const overtaken = new Set(
    jobs
      .filter((job) => job.overtaken === 1 || (lastRun.get(earliestInLane(job)) ?? 0) > job.place)
      .map(({ id }) => id),
  );
  return items.map((item) => (overtaken.has(item.jobId) ? { ...item, skippedBecause: OVERTAKEN } : item));
}

/**
 * For each of these jobs, the position in its lane of the last job after it that has run or is running; 0 if there is
 * none.
 */
async function lastPlacesRun(sql: Sql, ids: number[]): Promise<Map<number, number>> {
  const last = (table: "open_jobs" | "ended_jobs", indexed: string) =>
    sql
      .selectFrom(table)
      .select(PLACE_IN_LANE.as("place"))
      .where(raw<boolean>`route = given.route and lane = given.lane and ${raw.raw(indexed)} and attempts > 0`)
      .where(PLACE_IN_LANE, ">", raw<number>`coalesce(given.place, given.id)`)
      .orderBy(PLACE_IN_LANE, "desc")
      .limit(1);
  const rows = await sql
    .selectFrom("open_jobs as given")
    .select(["id", last("ended_jobs", "lane is not null and state = 'completed'").as("ended")])
    .select(
      [0, 1].map((blocked) => last("open_jobs", `${JOB_SQL.isInLane} and blocked = ${blocked}`).as(`open_${blocked}`)),
    )
    .where("id", "in", ids)
    .execute();
  return new Map(rows.map(({ id, ...places }) => [id, Math.max(...Object.values(places).map(Number))]));
}
