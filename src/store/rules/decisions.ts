// What a decision does to each job. It comes from an operator, or from a route's `reprocess` rule.

import type { KeyWindow } from "../../core/identity.ts";
import { type DecisionAction, scopeOfDecision } from "../../core/job.ts";
import type { JobRow } from "../commit/cache.ts";
import type { Draft } from "../commit/draft.ts";
import { DETAILS } from "../details.ts";
import type { NewJob } from "../queue.ts";
import { keyHolder } from "./gates.ts";
import { addJob, freeKey, holdsItsKey } from "./jobs.ts";

/** How a reprocessed dead letter is queued. */
export interface RequeuePlan extends Pick<NewJob, "priority" | "delayMs" | "ttlMs"> {
  /**
   * The new job's key. Set only if the dead letter had no key because its event was invalid, or if a corrected body
   * gives another key.
   */
  newKey: string | undefined;
  /**
   * Set if the new job is not a retry of the dead letter's work: it has another route key, or is a conflict that an
   * operator runs as a new event. Under the old idempotency key, the target would drop the job as a repeat.
   */
  newIdempotencyKey: string | undefined;
  keyWindow: KeyWindow;
  subject: string | null;
  /** Whether the route is ordered in the current configuration. */
  isOrdered: boolean;
}

export interface DecidedJob {
  jobId: number;
  route: string;
  requeue?: RequeuePlan | undefined;
  /** For a discard: the job's key stays held for this long, even if the job had no effect. */
  blockKeyMs?: number | undefined;
}

interface DecidedJobResult {
  skippedBecause?: string;
  newJobId?: number;
}

const CHANGES = {
  reprocess: { state: "requeued" },
  discard: { state: "discarded" },
  confirm: { state: "completed", result: "confirmed" },
  withdraw: { state: "dead-lettered", reason: "withdrawn", detail: DETAILS.withdrawn, due_at: null },
} as const;

/** Applies a decision to each job. If it comes with a corrected body, `correctedSize` is that body's size. */
export function carryOut(
  draft: Draft,
  { action, jobs, correctedSize }: { action: DecisionAction; jobs: DecidedJob[]; correctedSize: number | undefined },
): DecidedJobResult[] {
  const { state, noun } = scopeOfDecision(action);
  return jobs.map((decided) => {
    const job = draft.jobs.find(decided.jobId);
    const skippedBecause = whyKeyIsTaken(draft, { ...decided, route: job?.route ?? decided.route });
    if (job?.state !== state) return { skippedBecause: `It is no longer a ${noun}.` };
    if (skippedBecause) return { skippedBecause };
    const { requeue, blockKeyMs } = decided;
    draft.jobs.update(job, { ...CHANGES[action], updated_at: draft.now });
    if (action === "discard") freeOrBlockKey(draft, job, blockKeyMs);
    return requeue ? { newJobId: addSuccessor(draft, job, requeue, correctedSize ?? job.size).id } : {};
  });
}

/** For a dry run: for each job, why `carryOut` would skip it because its new key is taken, or else null. */
export function checkKeys(draft: Draft, jobs: DecidedJob[]): (string | null)[] {
  return jobs.map((job) => whyKeyIsTaken(draft, job));
}

/** A dead letter that gets a new key when it is reprocessed is a duplicate if another job holds that key. */
function whyKeyIsTaken(draft: Draft, { route, requeue }: DecidedJob): string | null {
  const holder = requeue?.newKey === undefined ? undefined : keyHolder(draft, route, requeue.newKey, requeue.keyWindow);
  return holder ? `Job ${holder.id} has the same key.` : null;
}

/**
 * A discarded job that had no effect gives up its key. With `blockMs`, the operator has the job keep its key for that
 * long instead.
 */
function freeOrBlockKey(draft: Draft, job: JobRow, blockMs: number | undefined): void {
  if (blockMs === undefined) {
    if (job.had_no_effect) freeKey(draft, job);
  } else if (job.key !== null && holdsItsKey(draft, job)) {
    draft.rows.put("job_keys", { route: job.route, key: job.key, job_id: job.id, expires_at: draft.now + blockMs });
  }
}

/** Queues the new job of a reprocessed dead letter. */
function addSuccessor(draft: Draft, predecessor: JobRow, plan: RequeuePlan, size: number): JobRow {
  const { route } = predecessor;
  // The old key is freed, since another event may rightly have it.
  if (plan.newKey !== undefined && predecessor.had_no_effect) freeKey(draft, predecessor);
  if (predecessor.detail?.startsWith(DETAILS.incomparable)) forgetVersion(draft, route, plan.subject ?? "");
  const key = plan.newKey ?? predecessor.key;
  return addJob(draft, {
    eventSeq: predecessor.event_seq,
    route,
    size,
    key: key === null ? null : { value: key, keepMs: plan.keyWindow.keepMs },
    idempotencyKey: plan.newIdempotencyKey ?? predecessor.idempotency_key,
    priority: plan.priority,
    dueAt: plan.delayMs ? draft.now + plan.delayMs : null,
    ttlMs: plan.ttlMs || null,
    lane: plan.isOrdered ? plan.subject : null,
    predecessor,
  });
}

/**
 * By reprocessing, a person has accepted a version that could not be compared with the subject's stored one. The stored
 * version is forgotten, or each later event of the subject would be dead-lettered too.
 */
function forgetVersion({ rows }: Draft, route: string, subject: string): void {
  const memory = rows.get("subjects", route, subject);
  if (memory) rows.put("subjects", { ...memory, version: null });
}
