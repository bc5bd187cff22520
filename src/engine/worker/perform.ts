// The work of one attempt: a call, a poll, a lookup, or the recovery of a job whose lease ran out.
import assert from "node:assert";
import type { Clock } from "../../core/clock.ts";
import type { Outcome, Wait } from "../../core/job.ts";
import { Payload } from "../../core/payload.ts";
import { type Delivery, type Fetcher, isPulled, type Lookup, type Target } from "../../core/target.ts";
import { readTrigger } from "../../store/history/index.ts";
import type { ClaimedJob } from "../../store/queue.ts";
import type { Callbacks } from "./callbacks.ts";
import { timeoutOf, type WorkerRoute } from "./route.ts";

const WORKER_LOST: Outcome = {
  kind: "unknown",
  detail: "Onceflow stopped or lost its lease during this attempt, so the call may have taken effect.",
  // The target did nothing wrong, so there is no reason to back off from it.
  retryAfterMs: 0,
};

const NO_CALLBACK_URL: Outcome = {
  kind: "transient",
  detail: "No call was made: its callback could not be stored in time.",
  isLocal: true,
  isUnmade: true,
};

const FETCHED_TOO_LATE: Outcome = {
  kind: "transient",
  detail: "No call was made: after the fetch, the attempt was out of time or no longer sure of its lease.",
  isLocal: true,
  isUnmade: true,
};

const NOT_COPIED: Outcome = {
  kind: "invalid",
  detail: "Its file was never copied, so there is nothing to deliver. Discard this job, and hand in the file again.",
};

const LOCK_EXPIRED: Outcome = {
  kind: "unknown",
  detail: "Its lock ran out before the consumer settled it, so the consumer may have done the work.",
  retryAfterMs: 0,
};

/** For a pull job whose lease ran out. Locking a job ends its lease, so no consumer has been given this one. */
const NOT_HANDED_OVER: Outcome = {
  kind: "transient",
  detail: "Onceflow stopped or lost its lease before a consumer was given the job.",
  isUnmade: true,
  retryAfterMs: 0,
};

/**
 * How long to wait before asking a lookup again, if its `after` setting is not given. It is the longest that a flow may
 * take to answer.
 */
const DEFAULT_LOOKUP_AFTER_MS = 120_000;

const LOOKUP_NOT_TRUSTED =
  "The work may still be under way, so a person decides. To have it repeated, set the lookup's after to the longest that the work can take.";

/** Does the task that a job was claimed for. */
export function performTask(
  job: ClaimedJob,
  route: WorkerRoute,
  callbacks: Callbacks,
  timer: AttemptTimer,
): Outcome | Promise<Outcome> {
  const { target, around, fetcher } = route;
  const hasBegun = job.task === "recover" || job.wait?.for === "timer";
  if (hasBegun && !isPulled(target) && target.resume) return target.resume(deliveryOf(job, route));
  if (job.task === "recover") return isPulled(target) ? NOT_HANDED_OVER : WORKER_LOST;
  if (job.wait) return followUp(job.wait, deliveryOf(job, route), route);
  if (lacksItsFile(job)) return NOT_COPIED;
  assert(!isPulled(target), "A worker starts no job of a route that is pulled.");
  const deliver = (given: Delivery) => around?.(given, (traced) => target.deliver(traced)) ?? target.deliver(given);
  const deliverWithCallback = async (given: Delivery) => {
    const callbackUrl = await callbacks.issue(job);
    return callbackUrl && !timer.mayHaveLostLease ? deliver({ ...given, callbackUrl }) : NO_CALLBACK_URL;
  };
  const call = target.callsBack ? deliverWithCallback : deliver;
  const delivery = deliveryOf(job, route);
  return fetcher ? fetchFirst(fetcher, delivery, timer, call) : call(delivery);
}

/**
 * Reads the current state of the event's subject, then calls the target with that in place of the event's body. The
 * fetch gets at most half of the timeout, since a call that has no time left to answer would end in doubt.
 */
async function fetchFirst(
  fetcher: Fetcher,
  delivery: Delivery,
  timer: AttemptTimer,
  call: Target["deliver"],
): Promise<Outcome> {
  const fetched = await fetcher.read({ ...delivery, timeoutMs: Math.ceil(delivery.timeoutMs / 2) });
  if (!(fetched instanceof Payload)) return { ...fetched, isLocal: true };
  const timeoutMs = Math.floor(delivery.timeoutMs - timer.elapsedMs);
  if (timer.mayHaveLostLease || timeoutMs <= 0) return FETCHED_TOO_LATE;
  return call({ ...delivery, trigger: { ...delivery.trigger, payload: fetched }, timeoutMs });
}

/**
 * Whether the event is about a file that has no snapshot. The source dead-letters such a job, but if it is queued
 * anyway, it must not be delivered without its file.
 */
export function lacksItsFile({ event }: ClaimedJob): boolean {
  return Boolean(event.file) && readTrigger(event).file?.snapshot === null;
}

export function deliveryOf(job: ClaimedJob, route: WorkerRoute): Delivery {
  const { event, attempt, idempotencyKey } = job;
  return {
    lease: job,
    attempt,
    event,
    trigger: readTrigger(event),
    idempotencyKey,
    correlationId: event.correlationId,
    timeoutMs: timeoutOf(route, job),
    untilDeadlineMs: job.untilDeadlineMs,
    keepsReply: route.keepsReplies,
  };
}

/** Checks on a job whose wait is over. */
async function followUp(wait: Wait, delivery: Delivery, { target, lookup }: WorkerRoute): Promise<Outcome> {
  if (wait.for === "callback") return { kind: "pending", detail: "The flow has not called back." };
  if (wait.for === "consumer" && isPulled(target)) return LOCK_EXPIRED;
  if (wait.for === "poll" && !isPulled(target) && target.poll) return target.poll(wait.url, delivery);
  if (wait.for === "lookup" && lookup) return askLookup(lookup, wait.isEarly ?? false, delivery);
  return { kind: "unknown", detail: `It waited for a ${wait.for}, which its route is no longer set up for.` };
}

/**
 * Asks whether a call in doubt took effect. A "yes" always counts. A "no", whose kind is `transient`, counts only once
 * the time in the lookup's `after` setting has passed, since until then the work may still be running.
 */
async function askLookup(lookup: Lookup, isEarly: boolean, delivery: Delivery): Promise<Outcome> {
  // The HTTP status and the excerpt of the lookup's reply are dropped, so that the attempt keeps those of the original
  // call.
  const { kind, detail, retryAfterMs } = await lookup.ask(delivery);
  if (kind !== "transient") return { kind, detail, retryAfterMs };
  if (isEarly && delivery.untilDeadlineMs > 0) {
    return {
      kind: "pending",
      detail,
      wait: { for: "lookup" },
      retryAfterMs: lookup.afterMs ?? DEFAULT_LOOKUP_AFTER_MS,
    };
  }
  const isTrusted = !isEarly && lookup.afterMs !== undefined;
  return isTrusted ? { kind, detail, retryAfterMs } : { kind: "unknown", detail: `${detail} ${LOOKUP_NOT_TRUSTED}` };
}

/** How long an attempt has run, and whether it can be sure of its lease. */
export class AttemptTimer {
  readonly #clock: Clock;
  readonly #trustedForMs: number;
  readonly #startedAt: number;
  #leasedAt: number;

  constructor(clock: Clock, leaseMs: number) {
    this.#clock = clock;
    // The lease is trusted for half of its length. The other half allows for the time that the claim took to come back
    // from the store.
    this.#trustedForMs = leaseMs / 2;
    this.#startedAt = clock.elapsed();
    this.#leasedAt = this.#startedAt;
  }

  get elapsedMs(): number {
    return this.#clock.elapsed() - this.#startedAt;
  }

  /** Whether the lease may have run out, so that another node may have the job. */
  get mayHaveLostLease(): boolean {
    return this.#clock.elapsed() - this.#leasedAt >= this.#trustedForMs;
  }

  /** A renewal counts only if its answer came while the lease was still trusted. */
  leaseRenewed(askedAt: number): void {
    if (!this.mayHaveLostLease) this.#leasedAt = askedAt;
  }
}
