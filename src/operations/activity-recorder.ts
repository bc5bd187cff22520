import { HOUR_MS, MINUTE_MS } from "../core/clock.ts";
import {
  type EventDisposition,
  isFirstStart,
  isStartingReason,
  type JobsEnded,
  type Observer,
  type SettledAttempt,
  type StartedAttempt,
} from "../core/observer.ts";
import {
  NO_ROUTE_TALLY,
  NO_SOURCE_TALLY,
  type RouteTally,
  type SourceTally,
  type Tallies,
} from "../store/monitoring/index.ts";
import { PeriodicTask, type TaskContext } from "./periodic-task.ts";

const WRITE_AFTER_MS = 1_000;

/**
 * Counts this node's events and attempts in memory, and adds the counts to the store's tallies a second later, so an
 * event costs no extra write. Tallies feed only charts and alerts, so losing the last second in a crash is harmless.
 */
export class ActivityRecorder implements Observer {
  readonly #context: TaskContext<"monitoring" | "queue">;
  #unwritten: Tallies<string> = { sources: new Map(), routes: new Map() };
  #cancelWrite: (() => void) | undefined;
  #written = Promise.resolve();
  #prunedAt = Number.NEGATIVE_INFINITY;
  #isStopped = false;

  constructor(context: TaskContext<"monitoring" | "queue">) {
    this.#context = context;
  }

  eventStored(source: string, { duplicate }: { duplicate: boolean }): void {
    this.#sourceTally(source)[duplicate ? "duplicates" : "accepted"]++;
  }

  requestRefused(source: string): void {
    this.#sourceTally(source).refused++;
  }

  eventRouted(route: string, disposition: EventDisposition): void {
    const tally = this.#routeTally(route);
    if (disposition === "filtered") tally.filtered++;
    else if (disposition === "duplicate") tally.duplicates++;
    else tally.jobs++;
    if (isStartingReason(disposition)) tally.dead_lettered++;
    if (disposition === "loop") tally.loops++;
  }

  attemptStarted(route: string, job: StartedAttempt): void {
    if (!isFirstStart(job)) return;
    const tally = this.#routeTally(route);
    const delayMs = Math.max(0, this.#context.clock.now() - job.createdAt);
    tally.starts++;
    tally.delay_ms += delayMs;
    tally.max_delay_ms = Math.max(tally.max_delay_ms, delayMs);
  }

  attemptSettled(route: string, { outcome, next }: SettledAttempt): void {
    // Count neither an attempt that still waits for its outcome, nor one that is given back to the job (`isFree`), as
    // when the target is down: the route's pause then has its own alert.
    if (next.state === "waiting" || (next.state === "queued" && next.isFree)) return;
    const tally = this.#routeTally(route);
    tally.attempts++;
    if (outcome.trouble === "throttled") tally.throttled++;
    if (next.state === "completed") tally.completed++;
    else tally.failures++;
    if (next.state === "queued") tally.retries++;
    if (next.state === "dead-lettered") tally.dead_lettered++;
  }

  jobsEnded(route: string, { as, count }: JobsEnded): void {
    this.#routeTally(route)[as === "completed" ? as : "dead_lettered"] += count;
  }

  /** Writes the counts so far. If the store is unreachable, the counts are dropped. */
  flush(): Promise<void> {
    const { store, clock } = this.#context;
    const tallies = this.#unwritten;
    if (tallies.sources.size + tallies.routes.size === 0) return this.#written;
    this.#unwritten = { sources: new Map(), routes: new Map() };
    this.#cancelWrite?.();
    this.#cancelWrite = undefined;
    for (const [route, tally] of tallies.routes) tally.max_backlog = store.queue.backlog(route);

    const write = async () => {
      await store.monitoring.tallies.add(tallies);
      if (clock.elapsed() - this.#prunedAt < HOUR_MS) return;
      this.#prunedAt = clock.elapsed();
      await store.monitoring.tallies.forgetOld();
    };
    this.#written = this.#written.then(write).catch(() => {});
    return this.#written;
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    return this.flush();
  }

  #sourceTally(name: string): SourceTally {
    return this.#unwritten.sources.get(name) ?? this.#newTally(this.#unwritten.sources, name, NO_SOURCE_TALLY);
  }

  #routeTally(name: string): RouteTally {
    return this.#unwritten.routes.get(name) ?? this.#newTally(this.#unwritten.routes, name, NO_ROUTE_TALLY);
  }

  #newTally<Tally>(tallies: Map<string, Tally>, name: string, empty: Tally): Tally {
    const tally = { ...empty };
    tallies.set(name, tally);
    if (!this.#isStopped) this.#cancelWrite ??= this.#context.clock.after(WRITE_AFTER_MS, () => void this.flush());
    return tally;
  }
}

/**
 * Samples every route's backlog for the charts. Without this, a route with queued jobs but no activity has no tally.
 */
export function backlogSampler(context: TaskContext<"monitoring">): PeriodicTask {
  const { store } = context;
  async function work(): Promise<void> {
    const queued = (await store.control.routes.counts()).filter(({ state, count }) => state === "queued" && count > 0);
    const routes = new Map(queued.map(({ route, count }) => [route, { ...NO_ROUTE_TALLY, max_backlog: count }]));
    if (routes.size > 0) await store.monitoring.tallies.add({ sources: new Map(), routes });
  }
  return new PeriodicTask({ name: "backlogs", everyMs: MINUTE_MS / 3, onOneNode: true, work }, context);
}
