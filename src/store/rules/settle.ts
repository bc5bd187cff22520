// How an attempt ends: its worker settles it, or whoever has its token reports it (a flow that calls back, or a
// consumer that holds a lock). A lock is stored as a `waiting` job that is due when the lock runs out, so it outlasts
// the node that gave it.

import { LIVE_STATES, type Outcome } from "../../core/job.ts";
import { type NextStep, NO_RETRY, nextStep } from "../../core/next-step.ts";
import type { JobRow } from "../commit/cache.ts";
import type { Draft } from "../commit/draft.ts";
import type { AttemptReport, AttemptToken, LockExtension, ReportResult, Settlement, SettleResult } from "../queue.ts";
import type { RowOf } from "../schema/index.ts";
import { leasedJob, undoneAttempt } from "./leases.ts";
import { refundStart } from "./throttle.ts";

const RECEIVED: Outcome = { kind: "pending", detail: "A consumer has received it, and holds its lock." };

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

/** Stores the token of a callback or a lock if the worker still has the job, and says whether it has. */
export function issueToken(draft: Draft, token: AttemptToken): boolean {
  const job = leasedJob(draft, token);
  if (job)
    draft.rows.add("callbacks", { hash: token.hash, job_id: job.id, attempt: job.attempts, report_digest: null });
  return job !== undefined;
}

/**
 * Hands claimed jobs over to a consumer, each under a lock. Gives the ids of the jobs that the worker still had, and
 * when the locks run out.
 */
export function lock(draft: Draft, { tokens, lockMs }: { tokens: AttemptToken[]; lockMs: number }) {
  const next: NextStep = { state: "waiting", wait: { for: "consumer" }, delayMs: lockMs };
  const held: number[] = [];
  for (const token of tokens) {
    const job = leasedJob(draft, token);
    if (!job || !issueToken(draft, token)) continue;
    endAttempt(draft, job, RECEIVED, next);
    held.push(job.id);
  }
  return { held, until: draft.now + lockMs };
}

/** The route of the token's job. Null if the token is unknown or the job has ended. */
export function routeOfToken(draft: Draft, hash: string): string | null {
  const token = draft.rows.get("callbacks", hash);
  return (token && draft.jobs.find(token.job_id)?.route) ?? null;
}

/** Extends a consumer's lock, up to the job's deadline. A lock is never shortened. */
export function extendLock(draft: Draft, { hash, lockMs }: { hash: string; lockMs: number }): LockExtension {
  const { now } = draft;
  const token = draft.rows.get("callbacks", hash);
  if (!token) return { result: "unknown" };
  if (token.report_digest !== null) return { result: "used" };
  const job = draft.jobs.find(token.job_id);
  // The job has no due time while a worker is handling its expired lock.
  const dueAt = job?.due_at ?? now;
  if (job?.state !== "waiting" || job.attempts !== token.attempt || dueAt <= now) return { result: "expired" };
  const until = Math.max(dueAt, Math.min(now + lockMs, job.deadline_at ?? now));
  if (until === dueAt && now + lockMs > until) return { result: "at-deadline" };
  draft.jobs.update(job, { due_at: until });
  return { result: "extended", jobId: job.id, until };
}

/**
 * Ends the token's attempt with the reported outcome. That works even if the job has been dead-lettered as in doubt, or
 * its call is still unanswered.
 */
export function report(draft: Draft, { hash, digest, outcome, retry, jitter }: AttemptReport): ReportResult {
  const token = draft.rows.get("callbacks", hash);
  if (!token) return { result: "unknown" };
  const { job_id: jobId, attempt } = token;
  const job = draft.jobs.find(jobId);
  const wasInDoubt = job?.state === "dead-lettered" && job.reason === "outcome-unknown";
  // A reported failure does not retry a dead letter: only a decision does that.
  const circumstances = {
    attempt,
    retry: wasInDoubt ? NO_RETRY : retry,
    idempotent: false,
    jitter,
    untilDeadlineMs: 0,
  };
  const next = nextStep(outcome, circumstances);
  if (token.report_digest !== null) {
    return token.report_digest === digest ? { result: "repeated", jobId, next } : { result: "used" };
  }
  if (job?.attempts !== attempt || !(wasInDoubt || LIVE_STATES.includes(job.state))) return { result: "expired" };
  endAttempt(draft, job, outcome, next);
  draft.rows.put("callbacks", { ...token, report_digest: digest });
  return { result: "settled", jobId, next, route: job.route, attempt, createdAt: job.created_at, wasInDoubt };
}

/**
 * Records the outcome, and moves the job to its next state. This takes the job from any worker that has it, so the
 * caller must have checked its own lease or token.
 */
function endAttempt(draft: Draft, job: JobRow, outcome: Outcome, next: NextStep): JobRow {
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
    possible_effects: job.possible_effects,
  };
  if (next.state === "queued" && next.isFree && job.state === "processing") {
    if (outcome.isUnmade) draft.setThrottle(job.route, refundStart(draft.throttle(job.route), job.updated_at));
    return draft.jobs.update(job, { ...changes, ...undoneAttempt(job) });
  }
  changes.possible_effects = job.possible_effects + recordAttempt(draft, job, outcome);
  return draft.jobs.update(job, changes);
}

/**
 * Writes the attempt's row, or updates it if the attempt was waiting. Gives the change (1, 0 or -1) in the number of
 * the job's attempts that may have had an effect.
 */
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
