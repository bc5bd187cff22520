import { freshCopy, getOrMake } from "../../core/collections.ts";
import { type JobResult, type JobState, LIVE_STATES } from "../../core/job.ts";
import type { RowOf } from "../schema/index.ts";

/** Enough for the jobs under way and a short backlog. A longer backlog is read from the database as it is claimed. */
const MAX_CACHED_JOBS = 2_000;

/** A row of `open_jobs`, or of `ended_jobs` once the job has ended in this commit. An update makes a copy. */
export type JobRow = Omit<RowOf<"open_jobs">, "state"> & { state: JobState; result?: JobResult | null };

export type CountsByState = Record<JobState, number>;
/**
 * What limits when a route may start jobs: its rate, a pause, a hold (a delay that its target asked for) and its daily
 * budget.
 */
export type RouteThrottle = Omit<RowOf<"routes">, "name" | "served_at">;
type LiveState = "queued" | "processing" | "waiting";

interface JobGroups {
  byState: Record<LiveState, JobRow[]>;
  byLane: Map<string, JobRow[]>;
}

/** The state that every commit needs, whichever routes it touches. */
export interface QueueHead {
  lastEvent: number;
  lastJob: number;
  /** When each worker's lease ends, by its holder. */
  leases: Map<string, number>;
  /** The old names of renamed sources and routes. Events that use one are refused. */
  closedNames: Pick<RowOf<"names">, "kind" | "name">[];
}

/**
 * What a node's own commits have written, kept so that the next commit need not read it. The cache is valid only until
 * something else writes to the queue, and is then thrown away whole.
 */
export class QueueCache {
  head: QueueHead | undefined;
  readonly throttles = new Map<string, RouteThrottle>();
  readonly counts = new Map<string, CountsByState>();
  /** Some of the live (queued, processing or waiting) jobs, by id. */
  jobs = new Map<number, JobRow>();
  #groups: Map<string, JobGroups> | undefined;

  /** The route's cached jobs, by state and by lane. They are grouped at most once for each commit. */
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

  updateJobs(changed: Iterable<JobRow>): void {
    for (const job of changed) {
      if (LIVE_STATES.includes(job.state)) this.jobs.set(job.id, job);
      else this.jobs.delete(job.id);
    }
    this.jobs = this.jobs.size > MAX_CACHED_JOBS ? new Map() : freshCopy(this.jobs);
    this.#groups = undefined;
  }
}

function noGroups(): JobGroups {
  return { byState: { queued: [], processing: [], waiting: [] }, byLane: new Map() };
}
