// A worker has one lease, which covers all of its jobs. Each job also has the token of the claim that took it.

import type { Lease } from "../../core/job.ts";
import type { JobRow } from "../commit/cache.ts";
import type { Draft } from "../commit/draft.ts";
import type { ClaimRelease, ClaimRequest, LeaseRenewal } from "../queue.ts";

/**
 * Appended to the claim's token for a job that is taken over from a lost worker, so that `release` does not queue that
 * job again as if it had never been started.
 */
const RECOVERED_SUFFIX = "/recovered";

/**
 * The holder of jobs that a worker took over from a lost worker and then released. This holder's lease has always run
 * out, so the next claim takes them over again.
 */
const NOBODY = "nobody";

const UNLEASED = { lease_token: null, holder: null } as const;

/** The job, unless it has been settled or has passed to another claim. */
export function leasedJob(draft: Draft, { jobId, token }: Pick<Lease, "jobId" | "token">): JobRow | undefined {
  const job = draft.jobs.find(jobId);
  return job?.lease_token === token ? job : undefined;
}

/**
 * Whether the job is still under this lease, and the lease has not run out. If so, no other worker can have the job.
 */
export function hasValidLease(draft: Draft, lease: Lease): boolean {
  return (draft.leases.get(leasedJob(draft, lease)?.holder ?? NOBODY) ?? 0) > draft.now;
}

export function renew(draft: Draft, { holder, leases, leaseMs }: LeaseRenewal): number[] {
  draft.setLease(holder, draft.now + leaseMs);
  return leases.filter((lease) => leasedJob(draft, lease)).map(({ jobId }) => jobId);
}

export function release(draft: Draft, { token, holder }: ClaimRelease): null {
  // This always writes a row, and so changes the queue's revision. If the write of the claim that is being released is
  // still on its way to PostgreSQL, it then fails.
  draft.setLease(NOBODY, 0);
  for (const job of draft.jobs.leasedTo(holder)) {
    if (job.lease_token === token + RECOVERED_SUFFIX) draft.jobs.update(job, { holder: NOBODY });
    else if (job.lease_token !== token) continue;
    else if (job.state === "waiting") draft.jobs.update(job, { ...UNLEASED, due_at: draft.now });
    else draft.jobs.update(job, { ...UNLEASED, ...undoneAttempt(job), state: "queued" });
  }
  return null;
}

/**
 * The changes that undo the start of an attempt. The first attempt starts the deadline, so undoing it clears the
 * deadline too.
 */
export function undoneAttempt({ attempts, deadline_at }: JobRow): Partial<JobRow> {
  return { attempts: attempts - 1, deadline_at: attempts > 1 ? deadline_at : null };
}

/**
 * Takes over the processing jobs, on the claim's routes, of workers whose lease has run out. Those workers' waiting
 * jobs just become due again. Gives the jobs taken over, and the earliest time at which another worker's lease ends.
 */
export function recoverLost(draft: Draft, request: ClaimRequest): { lost: JobRow[]; nextAt: number } {
  const lost: JobRow[] = [];
  let nextAt = Number.POSITIVE_INFINITY;
  const latestEnd = draft.now + request.leaseMs;
  const isClaimed = (job: JobRow) => request.routes.some(({ route }) => route === job.route);
  for (const [holder, until] of request.recover ? draft.leases : []) {
    if (holder === request.holder) continue;
    if (until > draft.askedAt) {
      // A lease that ends this late shows that the clock was set back. It is shortened, or it would last until the
      // clock had caught up.
      if (until > latestEnd + request.leaseMs) draft.setLease(holder, latestEnd);
      nextAt = Math.min(nextAt, draft.leases.get(holder) ?? until);
      continue;
    }
    const jobs = draft.jobs.leasedTo(holder);
    for (const job of jobs.filter(isClaimed)) {
      if (job.state === "waiting") draft.jobs.update(job, { ...UNLEASED, due_at: draft.now });
      else lost.push(draft.jobs.update(job, { lease_token: request.token + RECOVERED_SUFFIX, holder: request.holder }));
    }
    if (jobs.every(isClaimed)) draft.endLease(holder);
  }
  return { lost: lost.sort((a, b) => a.id - b.id), nextAt };
}
