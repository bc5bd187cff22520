import { backoffMs } from "./backoff.ts";
import type { DeadLetterReason, JobResult, Outcome, Wait } from "./job.ts";
import type { Lookup } from "./target.ts";

export interface RetryPolicy {
  /** The most attempts, including the first. */
  attempts: number;
  delayMs: number;
  maxDelayMs: number;
}

export const NO_RETRY: RetryPolicy = { attempts: 1, delayMs: 0, maxDelayMs: 0 };

export type NextStep =
  | { state: "completed"; result: JobResult }
  /** With `isFree`, the attempt does not count towards the route's limit of attempts. */
  | { state: "queued"; delayMs: number; isFree?: true }
  | { state: "waiting"; delayMs: number; wait: Wait }
  | { state: "dead-lettered"; reason: DeadLetterReason };

interface AttemptContext {
  /** The attempt that the outcome belongs to, from 1. */
  attempt: number;
  retry: RetryPolicy;
  idempotent: boolean;
  /** A random number in [0, 1). The caller draws it, so that a seeded test can repeat it. */
  jitter: number;
  untilDeadlineMs: number;
  /** What the job was waiting for, if the outcome comes from a wait and not from a call. */
  waited?: Wait | undefined;
  /** Set if the route has a lookup. */
  lookup?: Pick<Lookup, "afterMs"> | undefined;
  /** Whether this outcome has paused the route. */
  isTargetDown?: boolean | undefined;
}

const DEFAULT_RECHECK_MS = 5_000;
const MIN_WAIT_MS = 1_000;
const IN_DOUBT: NextStep = { state: "dead-lettered", reason: "outcome-unknown" };

/**
 * Decides what becomes of a job after an outcome. It may schedule a retry past the job's deadline: the store then ends
 * the job at the deadline.
 */
export function nextStep(outcome: Outcome, context: AttemptContext): NextStep {
  switch (outcome.kind) {
    case "done":
      return { state: "completed", result: "succeeded" };
    case "accepted":
      return { state: "completed", result: "accepted" };
    case "gone":
      return { state: "completed", result: "gone" };
    case "pending":
      return keepWaiting(outcome, context);
    case "permanent":
      return { state: "dead-lettered", reason: "rejected" };
    case "invalid":
      return { state: "dead-lettered", reason: "invalid" };
    case "unknown":
      return afterUnknownOutcome(outcome, context);
    case "transient":
      if (outcome.isUnmade) return { state: "queued", delayMs: outcome.retryAfterMs ?? MIN_WAIT_MS, isFree: true };
      return context.isTargetDown ? { state: "queued", delayMs: 0, isFree: true } : retry(outcome, context);
  }
}

function keepWaiting(
  { wait: requested, retryAfterMs }: Outcome,
  { waited, untilDeadlineMs, lookup }: AttemptContext,
): NextStep {
  const wait = requested ?? waited;
  if (wait?.for === "timer" && untilDeadlineMs <= 0) return { state: "dead-lettered", reason: "deadline" };
  if (!wait || (waited && untilDeadlineMs <= 0)) return lookUpOrDeadLetter({ waited, lookup });
  const recheckInMs =
    wait.for === "callback" ? untilDeadlineMs : Math.max(retryAfterMs ?? DEFAULT_RECHECK_MS, MIN_WAIT_MS);
  return { state: "waiting", wait, delayMs: Math.max(0, Math.ceil(Math.min(recheckInMs, untilDeadlineMs))) };
}

function afterUnknownOutcome(outcome: Outcome, context: AttemptContext): NextStep {
  const { waited, idempotent, lookup, attempt } = context;
  // Work that the target took on may still be running, so being idempotent is not enough to start it again.
  const isTakenOn = waited ? waited.for !== "consumer" : outcome.status === 202;
  const isLastChance = lookup !== undefined && attempt >= context.retry.attempts;
  return idempotent && !isTakenOn && !isLastChance ? retry(outcome, context) : lookUpOrDeadLetter(context);
}

/**
 * A job in doubt goes to the route's lookup. If there is no lookup, or it has been asked already, the job waits for a
 * person.
 */
function lookUpOrDeadLetter({ waited, lookup }: Pick<AttemptContext, "waited" | "lookup">): NextStep {
  if (!lookup || waited?.for === "lookup") return IN_DOUBT;
  return lookup.afterMs === undefined
    ? { state: "waiting", wait: { for: "lookup", isEarly: true }, delayMs: MIN_WAIT_MS }
    : { state: "waiting", wait: { for: "lookup" }, delayMs: lookup.afterMs };
}

function retry(outcome: Outcome, { attempt, retry: policy, jitter }: AttemptContext): NextStep {
  if (attempt >= policy.attempts) return { state: "dead-lettered", reason: "attempts-exhausted" };

  if (outcome.retryAfterMs !== undefined) {
    // Without a minimum, `Retry-After: 0` or a date in the past would use up every attempt within a moment.
    const minDelayMs = Math.min(policy.delayMs, MIN_WAIT_MS);
    return { state: "queued", delayMs: Math.max(Math.ceil(outcome.retryAfterMs), minDelayMs) };
  }
  const ceilingMs = backoffMs({ firstMs: policy.delayMs, maxMs: policy.maxDelayMs }, attempt);
  return { state: "queued", delayMs: Math.ceil((ceilingMs * (1 + jitter)) / 2) };
}
