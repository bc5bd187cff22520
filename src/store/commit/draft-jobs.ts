import { getOrMake } from "../../core/collections.ts";
import type { EarlierJob } from "../../core/identity.ts";
import { JOB_STATES, type JobState, UNRESOLVED_STATES } from "../../core/job.ts";
import type { RowOf } from "../schema/index.ts";
import type { CountsByState, JobRow, QueueCache } from "./cache.ts";
import type { DraftRows } from "./draft-rows.ts";
import { type JobSummaryRow, QUERIES, type ReadRows } from "./queries.ts";

export const expiryOf = (job: JobRow): number | null => job.deadline_at ?? job.expires_at;

/**
 * The orders in which the rules read a route's jobs, lowest rank first. A job whose rank is null is left out. For each
 * order, the query of the same name in `queries.ts` gives the stored jobs sorted in that way.
 */
const ORDERS = {
  ready: { state: "queued", rank: (job) => (job.due_at === null && job.blocked === 0 ? -job.priority : null) },
  delayed: { state: "queued", rank: (job) => job.due_at },
  /** By deadline or, before the first attempt, by time to live. */
  ending: { state: "queued", rank: expiryOf },
  /** By time to live alone. This is for a paused route, since deadlines do not run during a pause. */
  expiring: { state: "queued", rank: (job) => (job.deadline_at === null ? job.expires_at : null) },
  waiting: { state: "waiting", rank: (job) => job.due_at },
} satisfies Record<string, { state: JobState; rank(job: JobRow): number | null }>;

interface RouteChanges {
  /** The route's counters before the commit, and as the commit leaves them. */
  stored: CountsByState;
  counts: CountsByState;
  jobs: Map<number, JobRow>;
  /**
   * How many stored jobs the commit has changed, not counting those that were processing. A query still gives their old
   * rows, which are thrown away, so its limit is raised by this number.
   */
  outdated: number;
}

/** A lane, with those of its jobs that the commit has changed. */
export interface DraftLane {
  route: string;
  subject: string;
  jobs: Map<number, JobRow>;
}

export type JobOrder = keyof typeof ORDERS;

/**
 * The jobs, with the commit's changes so far. Each job is written once, in its last state: a job that is made and
 * claimed in one commit is inserted as claimed. The counters follow from the changes, and are also written once.
 */
export class DraftJobs {
  readonly #read: ReadRows;
  readonly #cache: QueueCache;
  readonly #loaded = new Map<number, JobRow | undefined>();
  readonly #changed = new Map<number, JobRow>();
  readonly #added = new Set<number>();
  readonly #routes = new Map<string, RouteChanges>();
  readonly #lanes = new Map<string, DraftLane>();
  readonly #changedLanes = new Set<DraftLane>();

  constructor(read: ReadRows, cache: QueueCache) {
    this.#read = read;
    this.#cache = cache;
  }

  /** Undefined if the job ended before this commit. */
  find(id: number): JobRow | undefined {
    return (
      this.#changed.get(id) ??
      this.#cache.jobs.get(id) ??
      getOrMake(this.#loaded, id, () => this.#read(QUERIES.openJob, id)[0])
    );
  }

  /** What de-duplication needs to know of a job, open or ended. Passing its row as `stored` saves a query. */
  earlier(id: number, stored?: JobSummaryRow): EarlierJob {
    const job = this.#changed.get(id) ?? stored ?? this.find(id) ?? this.#read(QUERIES.endedJob, id)[0];
    return readEarlier(id, job);
  }

  counts(route: string): Readonly<CountsByState> {
    return this.#route(route).counts;
  }

  /** The first jobs of a route in an order. The database is asked only if the cache lacks some jobs in that state. */
  first(order: JobOrder, route: string, limit: number): JobRow[] {
    const { state, rank } = ORDERS[order];
    const { stored, counts, jobs, outdated } = this.#route(route);
    if (counts[state] === 0) return [];
    const cached = stored[state] === 0 ? [] : this.#cache.jobsOf(route).byState[state];
    const before = cached.length === stored[state] ? cached : this.#read(QUERIES[order], route, limit + outdated);
    const isInOrder = (job: JobRow) => job.state === state && rank(job) !== null;
    return this.#merge(before, jobs, isInOrder)
      .sort((a, b) => (rank(a) ?? 0) - (rank(b) ?? 0) || a.id - b.id)
      .slice(0, limit);
  }

  /** The first few of the lane's jobs that match. They include the unblocked job and the first blocked one. */
  headOf({ route, subject, jobs }: DraftLane, matches: (job: JobRow) => boolean): JobRow[] {
    const { stored } = this.#route(route);
    const { byState, byLane } = this.#cache.jobsOf(route);
    const cachedCount = byState.queued.length + byState.processing.length + byState.waiting.length;
    const isAllCached = cachedCount === stored.queued + stored.processing + stored.waiting + stored["dead-lettered"];
    if (isAllCached) return this.#merge(byLane.get(subject) ?? [], jobs, matches);
    let outdated = 0;
    for (const id of jobs.keys()) if (!this.#added.has(id)) outdated++;
    return this.#merge(this.#read(QUERIES.lane, route, subject, 2 + outdated), jobs, matches);
  }

  leasedTo(holder: string): JobRow[] {
    return this.#merge(this.#read(QUERIES.leasedTo, holder), this.#changed, (job) => job.holder === holder);
  }

  add(job: JobRow): void {
    this.#added.add(job.id);
    this.#track(job);
  }

  /**
   * Records the changes in the draft, and returns a copy of the job that has them. `job` is not changed, and must be
   * the latest copy that this draft has returned.
   */
  update(job: JobRow, changes: Partial<JobRow>): JobRow {
    const route = this.#route(job.route);
    route.counts[job.state]--;
    if (!route.jobs.delete(job.id) && job.state !== "processing") route.outdated++;
    const updated = Object.assign(copyOf(job), changes);
    // The job's old lane is marked as changed even if the job is leaving it: the lane's next job must then be
    // unblocked, and this job's stored row ignored.
    if (job.lane !== null) this.#touchLane(job.route, job.lane).jobs.set(job.id, updated);
    this.#track(updated);
    return updated;
  }

  /** The lanes in which a job has changed since the last call. */
  takeChangedLanes(): DraftLane[] {
    const lanes = [...this.#changedLanes];
    this.#changedLanes.clear();
    return lanes;
  }

  changedRoutes(): string[] {
    return [...this.#routes].filter(([, { jobs }]) => jobs.size > 0).map(([route]) => route);
  }

  writeTo(rows: DraftRows): void {
    for (const job of this.#changed.values()) {
      const isNew = this.#added.has(job.id);
      if (isOpen(job)) rows.write(isNew ? "insert" : "upsert", "open_jobs", job);
      else rows.write("insert", "ended_jobs", job as RowOf<"ended_jobs"> & JobRow);
      if (!isOpen(job) && !isNew) rows.write("delete", "open_jobs", job as RowOf<"open_jobs">);
    }
    for (const [route, { stored, counts }] of this.#routes) {
      for (const state of Object.keys(counts) as JobState[]) {
        if (counts[state] !== stored[state]) rows.write("upsert", "job_counts", { route, state, count: counts[state] });
      }
    }
  }

  /** Call it once the changes have been committed. */
  updateCache(cache: QueueCache): void {
    for (const [route, { counts }] of this.#routes) cache.counts.set(route, counts);
    cache.updateJobs(this.#changed.values());
  }

  #track(job: JobRow): void {
    job.had_no_effect = hadNoEffect(job) ? 1 : 0;
    this.#changed.set(job.id, job);
    const route = this.#route(job.route);
    route.counts[job.state]++;
    route.jobs.set(job.id, job);
    if (job.lane !== null) this.#touchLane(job.route, job.lane).jobs.set(job.id, job);
  }

  #touchLane(route: string, subject: string): DraftLane {
    const lane = getOrMake(this.#lanes, `${route}\0${subject}`, () => ({ route, subject, jobs: new Map() }));
    this.#changedLanes.add(lane);
    return lane;
  }

  /** The matching jobs among stored and changed ones. A stored row is left out if the commit has changed its job. */
  #merge(stored: JobRow[], changed: Map<number, JobRow>, matches: (job: JobRow) => boolean): JobRow[] {
    const jobs = stored.filter((job) => matches(job) && !this.#changed.has(job.id));
    for (const job of changed.values()) if (matches(job)) jobs.push(job);
    return jobs;
  }

  #route(name: string): RouteChanges {
    return getOrMake(this.#routes, name, () => {
      const stored = this.#cache.counts.get(name) ?? readCounts(this.#read(QUERIES.counts, name));
      return { stored, counts: { ...stored }, jobs: new Map(), outdated: 0 };
    });
  }
}

/**
 * Names every field, so that all jobs have one object shape in V8. A spread would vary the shape, and slow every
 * function that reads jobs.
 */
// biome-ignore format: a short list is easier to take in than a long column
function copyOf(job: JobRow): JobRow {
  return {
    id: job.id, event_seq: job.event_seq, route: job.route, state: job.state, reason: job.reason,
    result: job.result ?? null, detail: job.detail, key: job.key, idempotency_key: job.idempotency_key,
    priority: job.priority, attempts: job.attempts, created_at: job.created_at, updated_at: job.updated_at,
    due_at: job.due_at, expires_at: job.expires_at, deadline_at: job.deadline_at, lease_token: job.lease_token,
    holder: job.holder, requeued_from: job.requeued_from, lane: job.lane, place: job.place, blocked: job.blocked,
    wait: job.wait, overtaken: job.overtaken, size: job.size, possible_effects: job.possible_effects,
    had_no_effect: job.had_no_effect,
  };
}

/** `job` is undefined if retention has removed the job. */
function readEarlier(id: number, job: JobSummaryRow | undefined): EarlierJob {
  if (!job) return { id, state: null, reason: null, isUntried: false, hadNoEffect: false };
  const { state, reason, attempts, requeued_from, had_no_effect } = job;
  const isUntried = state === "queued" && attempts === 0 && requeued_from === null;
  return { id, state, reason, isUntried, hadNoEffect: had_no_effect === 1 };
}

function isOpen(job: JobRow): job is JobRow & RowOf<"open_jobs"> {
  return UNRESOLVED_STATES.includes(job.state);
}

/** Whether the job has failed, and no attempt at its work, before or after reprocessing, can have taken effect. */
function hadNoEffect({ state, reason, possible_effects }: JobRow): boolean {
  return (state === "dead-lettered" || state === "discarded") && reason !== "outcome-unknown" && possible_effects === 0;
}

function readCounts(rows: RowOf<"job_counts">[]): CountsByState {
  const counts = Object.fromEntries(JOB_STATES.map((state) => [state, 0])) as CountsByState;
  for (const { state, count } of rows) counts[state] = count;
  return counts;
}
