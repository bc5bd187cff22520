// A worker has one lease, which keeps all of its jobs. Each job also has the token of the claim that took it.
import type { Lease } from "../../core/job.ts";
import type { Draft } from "../commit/draft.ts";
import type { JobRow } from "../commit/draft-jobs.ts";
import type { ClaimRelease, ClaimRequest, LeaseRenewal } from "../queue.ts";

/** Ends the token of a recovered job, so that `release` cannot take it for one that was never started. */
const RECOVERED = "/recovered";

/** Holds the recovered jobs that were given back. Its lease is always over. */
const NOBODY = "nobody";

const UNLEASED = { lease_token: null, holder: null } as const;

/** The job, unless it has been settled or has passed to another claim. */
export function leasedJob(draft: Draft, { jobId, token }: Pick<Lease, "jobId" | "token">): JobRow | undefined {
  const job = draft.jobs.find(jobId);
  return job?.lease_token === token ? job : undefined;
}

/** Whether no other worker can have taken the job, or can take it at this moment. */
export function isRunning(draft: Draft, lease: Lease): boolean {
  return (draft.leases.get(leasedJob(draft, lease)?.holder ?? NOBODY) ?? 0) > draft.now;
}

export function renew(draft: Draft, { holder, leases, leaseMs }: LeaseRenewal): number[] {
  draft.setLease(holder, draft.now + leaseMs);
  return leases.filter((lease) => leasedJob(draft, lease)).map(({ jobId }) => jobId);
}

export function release(draft: Draft, { token, holder }: ClaimRelease): null {
  // Something is written in any case. If the claim is still on its way to the database, that makes it fail there.
  draft.setLease(NOBODY, 0);
  for (const job of draft.jobs.leasedTo(holder)) {
    if (job.lease_token === token + RECOVERED) draft.jobs.update(job, { holder: NOBODY });
    else if (job.lease_token !== token) continue;
    else if (job.state === "waiting") draft.jobs.update(job, { ...UNLEASED, due_at: draft.now });
    else draft.jobs.update(job, { ...UNLEASED, ...attemptGivenBack(job), state: "queued" });
  }
  return null;
}

/** The first attempt starts the deadline, so without it there is none. */
export function attemptGivenBack({ attempts, deadline_at }: JobRow): Partial<JobRow> {
  return { attempts: attempts - 1, deadline_at: attempts > 1 ? deadline_at : null };
}

/**
 * Takes over the attempts on the claim's routes whose worker's lease has run out. A job that was only being followed
 * up is due again. Gives the attempts, and when the next of the other leases ends.
 */
export function recoverLost(draft: Draft, request: ClaimRequest): { lost: JobRow[]; nextAt: number } {
  const lost: JobRow[] = [];
  let nextAt = Number.POSITIVE_INFINITY;
  const latestEnd = draft.now + request.leaseMs;
  const isClaimed = (job: JobRow) => request.routes.some(({ route }) => route === job.route);
  for (const [holder, until] of request.recover ? draft.leases : []) {
    if (holder === request.holder) continue;
    if (until > draft.askedAt) {
      // A lease that ends so late shows that the clock was set back. Left so, it would last until that had caught up.
      if (until > latestEnd + request.leaseMs) draft.setLease(holder, latestEnd);
      nextAt = Math.min(nextAt, draft.leases.get(holder) ?? until);
      continue;
    }
    const jobs = draft.jobs.leasedTo(holder);
    for (const job of jobs.filter(isClaimed)) {
      if (job.state === "waiting") draft.jobs.update(job, { ...UNLEASED, due_at: draft.now });
      else lost.push(draft.jobs.update(job, { lease_token: request.token + RECOVERED, holder: request.holder }));
    }
    if (jobs.every(isClaimed)) draft.endLease(holder);
  }
  return { lost: lost.sort((a, b) => a.id - b.id), nextAt };
}
