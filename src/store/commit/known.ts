import { renewed } from "../../core/bag.ts";
import { type JobState, LIVE_STATES } from "../../core/job.ts";
import { getOrMake } from "../../core/remembered.ts";
import type { RowOf } from "../schema/index.ts";

export type CountsByState = Record<JobState, number>;
export type RouteThrottle = Omit<RowOf<"routes">, "name" | "served_at">;
type LiveState = "queued" | "processing" | "waiting";
type KnownJob = Omit<RowOf<"open_jobs">, "state"> & { state: JobState };

interface JobGroups {
  byState: Record<LiveState, KnownJob[]>;
  byLane: Map<string, KnownJob[]>;
}

const noGroups = (): JobGroups => ({ byState: { queued: [], processing: [], waiting: [] }, byLane: new Map() });

/** What every commit goes by, whatever its routes. */
export interface QueueHead {
  lastEvent: number;
  lastJob: number;
  /** When each worker's lease ends, by its holder. */
  leases: Map<string, number>;
  /** The sources and routes that have been renamed. */
  closedNames: Pick<RowOf<"names">, "kind" | "name">[];
}

/** Enough for the jobs under way and a short backlog. A long one is read from the database as it comes up. */
const MAX_CACHED_JOBS = 2_000;

/**
 * What a node's own commits have left in the database, so that the next one need not read it. It is right only until
 * something else writes to the queue, and is then thrown away whole.
 */
export class QueueCache {
  head: QueueHead | undefined;
  readonly throttles = new Map<string, RouteThrottle>();
  readonly counts = new Map<string, CountsByState>();
  /** Some of the live jobs. */
  jobs = new Map<number, KnownJob>();
  #groups: Map<string, JobGroups> | undefined;

  /** The route's known jobs. They are grouped once for each commit. */
  jobsOf(route: string): JobGroups {
    if (!this.#groups) {
      this.#groups = new Map();
      for (const job of this.jobs.values()) {
        const groups = getOrMake(this.#groups, job.route, noGroups);
        groups.byState[job.state as LiveState].push(job);
        if (job.lane !== null) getOrMake(groups.byLane, job.lane, () => []).push(job);
      }
    }
    return getOrMake(this.#groups, route, noGroups);
  }

  updateJobs(changed: Iterable<KnownJob>): void {
    for (const job of changed) {
      if (LIVE_STATES.includes(job.state)) this.jobs.set(job.id, job);
      else this.jobs.delete(job.id);
    }
    this.jobs = this.jobs.size > MAX_CACHED_JOBS ? new Map() : renewed(this.jobs);
    this.#groups = undefined;
  }
}
