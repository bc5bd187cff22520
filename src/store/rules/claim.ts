// Which jobs a worker is given, within each route's limits.

import type { JobRow } from "../commit/cache.ts";
import type { Draft } from "../commit/draft.ts";
import { expiryOf, type JobOrder } from "../commit/draft-jobs.ts";
import { DETAILS } from "../details.ts";
import {
  CLAIM_BYTES,
  type ClaimedJob,
  type ClaimRequest,
  PROBE_CANDIDATES,
  type RouteClaim,
  type RouteLimits,
  SWEEP_BATCH,
} from "../queue.ts";
import { unblockLanes } from "./jobs.ts";
import { recoverLost } from "./leases.ts";
import { afterStarts, allowedStarts, NEVER, nextStartAt } from "./throttle.ts";

/**
 * A claimed job without its event, which is attached after the commit. `isReprocessed` says whether the job may have a
 * body that an operator corrected.
 */
export type LeasedJob = Omit<ClaimedJob, "event"> & { eventSeq: number; isReprocessed: boolean };

interface ClaimedPart {
  jobs: LeasedJob[];
  /** When more jobs can be claimed, if nothing else changes. */
  moreAt: number;
}

/** `dueJobs` first reads one job. Each further read takes this many times more. */
const READ_GROWTH = 8;

export function claim(draft: Draft, request: ClaimRequest): RouteClaim<LeasedJob>[] {
  const { now } = draft;
  const { lost, nextAt } = recoverLost(draft, request);
  const claims = request.routes.map((limits) => {
    const { route } = limits;
    const { processing, waiting } = draft.jobs.counts(route);
    const recovered = lost.filter((job) => job.route === route).map((job) => leased(job, "recover", now));
    const { expired, endsAt, dueAt } = expireAndReady(draft, route);
    const followed = followUp(draft, route, request);
    // While more jobs are still to be expired, no job is started, since it could be one of those.
    const started = startReady(draft, limits, request, endsAt <= now ? 0 : freeSlots(draft, limits));
    const wakeAt = Math.min(endsAt, dueAt, followed.moreAt, started.moreAt, processing + waiting > 0 ? nextAt : NEVER);
    return {
      route,
      jobs: [...recovered, ...followed.jobs, ...started.jobs],
      expired,
      wakeInMs: wakeAt >= NEVER ? null : Math.max(0, wakeAt - now),
      backlog: draft.jobs.counts(route).queued,
    };
  });
  if (claims.some(({ jobs }) => jobs.length > 0)) draft.setLease(request.holder, now + request.leaseMs);
  return claims;
}

/**
 * Dead-letters the queued jobs that are too old, and makes ready those whose delay is over. While a route is paused,
 * deadlines do not run, but the time to live does.
 */
function expireAndReady(draft: Draft, route: string): Pick<RouteClaim, "expired"> & { endsAt: number; dueAt: number } {
  const ending = dueJobs(draft, draft.throttle(route).paused_at === null ? "ending" : "expiring", route, expiryOf);
  const expired = ending.jobs.map((job) => {
    const reason = job.deadline_at === null ? ("expired" as const) : ("deadline" as const);
    const detail = reason === "expired" ? DETAILS.expired : DETAILS.deadline + (job.detail ?? "");
    draft.jobs.update(job, { state: "dead-lettered", reason, detail, updated_at: draft.now, due_at: null });
    return { jobId: job.id, reason };
  });
  const delayed = dueJobs(draft, "delayed", route, dueTimeOf);
  for (const job of delayed.jobs) draft.jobs.update(job, { due_at: null });
  unblockLanes(draft);
  return { expired, endsAt: ending.nextAt, dueAt: delayed.nextAt };
}

/**
 * Claims the waiting jobs that are due, for a poll, a lookup or a timeout. They stay `waiting`, but lose their due
 * time, so that no other claim takes them.
 */
function followUp(draft: Draft, route: string, { token, holder }: ClaimRequest): ClaimedPart {
  const due = dueJobs(draft, "waiting", route, dueTimeOf);
  const taken = withinBytes(due.jobs);
  return {
    jobs: taken.map((job) =>
      leased(draft.jobs.update(job, { lease_token: token, holder, due_at: null }), "follow-up", draft.now),
    ),
    moreAt: taken.length < due.jobs.length ? draft.now : due.nextAt,
  };
}

function freeSlots(draft: Draft, { route, concurrency, maxStarts = concurrency, waitsAreFree }: RouteLimits): number {
  const { processing, waiting } = draft.jobs.counts(route);
  return Math.max(0, Math.min(maxStarts, concurrency - processing - (waitsAreFree ? 0 : waiting)));
}

/**
 * Starts as many ready jobs as the free slots and the throttle allow. A paused route starts at most one, as a probe.
 */
function startReady(draft: Draft, limits: RouteLimits, { token, holder }: ClaimRequest, free: number): ClaimedPart {
  const { now } = draft;
  const { route, deadlineMs } = limits;
  const throttle = draft.throttle(route);
  const task = throttle.paused_at === null ? "call" : "probe";
  const allowed = Math.min(free, allowedStarts(throttle, limits, now));
  // Reading one job more than is allowed shows whether the throttle holds any back.
  const ready =
    free === 0
      ? []
      : task === "probe" && allowed > 0
        ? probeCandidates(draft, route)
        : draft.jobs.first("ready", route, allowed + 1);
  const jobs = withinBytes(ready.slice(0, allowed)).map((job) => {
    const begun = draft.jobs.update(job, {
      state: "processing",
      attempts: job.attempts + 1,
      updated_at: now,
      deadline_at: job.deadline_at ?? now + deadlineMs,
      lease_token: token,
      holder,
    });
    return leased(begun, task, now);
  });
  const after = afterStarts(throttle, limits, jobs.length, now);
  draft.setThrottle(route, after);
  const isHeldBack = jobs.length < Math.min(ready.length, free);
  return { jobs, moreAt: isHeldBack ? nextStartAt(after, limits, now) : NEVER };
}

/** Least recently tried first, so that one bad job cannot keep a route paused. */
function probeCandidates(draft: Draft, route: string): JobRow[] {
  return draft.jobs.first("ready", route, PROBE_CANDIDATES).sort((a, b) => a.updated_at - b.updated_at || a.id - b.id);
}

/**
 * A batch of the jobs whose `timeOf` has been reached, and the time of the next job. `order` must sort by that time.
 */
function dueJobs(draft: Draft, order: JobOrder, route: string, timeOf: (job: JobRow) => number | null) {
  for (let limit = 1; ; limit = Math.min(limit * READ_GROWTH, SWEEP_BATCH + 1)) {
    const first = draft.jobs.first(order, route, limit);
    const jobs = first.filter((job) => (timeOf(job) ?? NEVER) <= draft.now).slice(0, SWEEP_BATCH);
    const next = first[jobs.length];
    if (next || first.length < limit) return { jobs, nextAt: (next && timeOf(next)) ?? NEVER };
  }
}

const dueTimeOf = (job: JobRow): number | null => job.due_at;

/** The first jobs, up to and including the one with which their bodies reach `CLAIM_BYTES`. */
function withinBytes(jobs: JobRow[]): JobRow[] {
  let bytes = 0;
  return jobs.filter(({ size }) => {
    bytes += size;
    return bytes - size < CLAIM_BYTES;
  });
}

function leased(job: JobRow, task: ClaimedJob["task"], now: number): LeasedJob {
  return {
    jobId: job.id,
    route: job.route,
    token: job.lease_token ?? "",
    attempt: job.attempts,
    task,
    wait: job.wait === null ? null : JSON.parse(job.wait),
    idempotencyKey: job.idempotency_key,
    createdAt: job.created_at,
    untilDeadlineMs: (job.deadline_at ?? now) - now,
    eventSeq: job.event_seq,
    isReprocessed: job.requeued_from !== null,
  };
}
