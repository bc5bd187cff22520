// How an attempt ends.
import type { Outcome } from "../../core/job.ts";
import type { NextStep } from "../../core/next-step.ts";
import type { Draft } from "../commit/draft.ts";
import type { JobRow } from "../commit/draft-jobs.ts";
import type { Settlement, SettleResult } from "../queue.ts";
import type { RowOf } from "../schema/index.ts";
import { attemptGivenBack, leasedJob } from "./leases.ts";
import { withoutStart } from "./throttle.ts";

export function settle(draft: Draft, settlement: Settlement): SettleResult {
  const { outcome, next, deadlineInMs } = settlement;
  const job = leasedJob(draft, settlement);
  if (!job) return "lease-lost";
  const ended = endAttempt(draft, job, outcome, next);
  if (deadlineInMs !== undefined) draft.jobs.update(ended, { deadline_at: draft.now + deadlineInMs });
  if (outcome.reply) {
    const { status, contentType, body } = outcome.reply;
    draft.rows.put("replies", { job_id: job.id, status, content_type: contentType, body });
  }
  return "settled";
}

/** Records the outcome, and takes the job to its next step. It ends any lease: the caller has checked its right to. */
export function endAttempt(draft: Draft, job: JobRow, outcome: Outcome, next: NextStep): JobRow {
  const { now } = draft;
  const changes: Partial<JobRow> = {
    state: next.state,
    reason: next.state === "dead-lettered" ? next.reason : null,
    result: next.state === "completed" ? next.result : null,
    detail: outcome.detail,
    updated_at: now,
    due_at: next.state === "waiting" || (next.state === "queued" && next.delayMs > 0) ? now + next.delayMs : null,
    wait: next.state === "waiting" ? JSON.stringify(next.wait) : null,
    lease_token: null,
    holder: null,
    doubts: job.doubts,
  };
  if (next.state === "queued" && next.isFree && job.state === "processing") {
    if (outcome.isUnmade) draft.setThrottle(job.route, withoutStart(draft.throttle(job.route), job.updated_at));
    return draft.jobs.update(job, { ...changes, ...attemptGivenBack(job) });
  }
  changes.doubts = job.doubts + recordAttempt(draft, job, outcome);
  return draft.jobs.update(job, changes);
}

/** An attempt that has waited is recorded already, and learns how it ended. Gives the change in the job's doubts. */
function recordAttempt({ rows, now }: Draft, job: JobRow, outcome: Outcome): number {
  const isNew = job.state === "processing";
  const before = isNew ? undefined : rows.get("attempts", job.id, job.attempts);
  const attempt = {
    job_id: job.id,
    number: job.attempts,
    started_at: before?.started_at ?? job.updated_at,
    ended_at: now,
    outcome: outcome.kind,
    detail: outcome.detail,
    status: outcome.status ?? before?.status ?? null,
    run_id: outcome.runId ?? before?.run_id ?? null,
    excerpt: outcome.excerpt ?? before?.excerpt ?? null,
    is_partial: outcome.isPartial ? 1 : (before?.is_partial ?? null),
  };
  if (isNew) rows.add("attempts", attempt);
  else rows.put("attempts", attempt);
  return Number(mayHaveEffect(attempt)) - Number(before !== undefined && mayHaveEffect(before));
}

function mayHaveEffect({ outcome, is_partial }: RowOf<"attempts">): boolean {
  return outcome === "unknown" || outcome === "pending" || is_partial === 1;
}
