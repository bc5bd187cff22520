// A decision leaves a job alone that is no longer as its author saw it, and says what became of the job.
import { type DecisionAction, type JobState, scopeOfDecision } from "../../core/job.ts";
import type { Sql } from "../engine.ts";
import type { DecisionItem } from "./decisions.ts";

type CurrentJob = Awaited<ReturnType<typeof readJobs>>[number];
type PastDecision = Awaited<ReturnType<typeof readDecisions>>[number];

/** The state in which each decision leaves a job, and how that is said. */
const DECIDED: Record<DecisionAction, { state: JobState; words: string }> = {
  reprocess: { state: "requeued", words: "reprocessed" },
  discard: { state: "discarded", words: "discarded" },
  confirm: { state: "completed", words: "confirmed as done" },
  withdraw: { state: "dead-lettered", words: "withdrawn" },
};

export async function skipMovedOn(sql: Sql, action: DecisionAction, items: DecisionItem[]): Promise<DecisionItem[]> {
  const { state } = scopeOfDecision(action);
  const jobs = new Map((await readJobs(sql, items)).map((job) => [job.id, job]));
  const movedOn = items.filter(({ jobId, seenReason }) => {
    const job = jobs.get(jobId);
    return job?.state !== state || (seenReason && job.reason !== seenReason);
  });
  if (movedOn.length === 0) return items;

  const latest = new Map((await readDecisions(sql, movedOn)).map((decided) => [decided.jobId, decided]));
  const isMovedOn = new Set(movedOn);
  return items.map((item) => {
    if (!isMovedOn.has(item)) return item;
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

const idsOf = (items: DecisionItem[]): number[] => items.map((item) => item.jobId);

function readJobs(sql: Sql, items: DecisionItem[]) {
  return sql
    .selectFrom("jobs")
    .select(["id", "state", "reason", "detail", "updated_at as updatedAt"])
    .where("id", "in", idsOf(items))
    .execute();
}

/** The decisions that moved these jobs, oldest first. */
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
