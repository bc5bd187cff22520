import type { Clock } from "../../core/clock.ts";
import type { Concern } from "../../core/concern.ts";
import type { Outcome } from "../../core/job.ts";
import {
  type EventDisposition,
  isFirstStart,
  isStartingReason,
  type JobsEnded,
  type Observer,
  type SettledAttempt,
  type StartedAttempt,
} from "../../core/observer.ts";
import type { FileStage } from "../../core/watch.ts";
import type { ServiceStats } from "../stats.ts";
import {
  concernGauge,
  diskGauge,
  type FileCounters,
  fileFamilies,
  newFileCounters,
  newRouteCounters,
  newSourceCounters,
  processMetrics,
  queueGauges,
  type RouteCounters,
  readingGauge,
  routeFamilies,
  type SourceCounters,
  sourceFamilies,
  watchGauges,
} from "./definitions.ts";

/** Prometheus gives a scrape ten seconds, and a scrape makes two reads of the store, one after the other. */
const READ_TIMEOUT_MS = 3_000;
const FAILED = Symbol("failed");

/** The `reason` label for each problem code. Any other code has the label `sender`. */
const REFUSAL_LABELS = new Map<string, keyof SourceCounters["refusals"]>([
  ["rate-exceeded", "rate"],
  ["backlog-full", "overload"],
  ["busy", "overload"],
  ["store-unavailable", "unavailable"],
  ["disk-low", "unavailable"],
  ["key-set-unavailable", "unavailable"],
  ["internal-error", "unavailable"],
]);

/** `Date.parse` alone accepts almost any text, and reads a time without an offset in this machine's time zone. */
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$/i;

/** What a scrape reads afresh. */
interface ScrapeSources {
  stats(): Promise<ServiceStats>;
  concerns(stats: ServiceStats): Promise<Concern[]>;
  freeDiskBytes(): number | null;
}

/**
 * Counts in plain numbers, and loads prom-client only to format a scrape. With prom-client's own counters, an event
 * would cost 1.6 µs where bench/metrics.mjs measures 0.6 µs, and loading them would add over 15 ms to every start.
 */
export class Metrics implements Observer {
  readonly #clock: Clock;
  readonly #sources = new Map<string, SourceCounters>();
  readonly #files = new Map<string, FileCounters>();
  readonly #routes = new Map<string, RouteCounters>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  eventStored(source: string, { duplicate, occurredAt }: { duplicate: boolean; occurredAt: string | null }): void {
    const counts = this.#source(source);
    counts.events[duplicate ? "duplicate" : "accepted"]++;
    const at = duplicate || occurredAt === null ? undefined : readTime(occurredAt);
    if (at !== undefined) counts.lag.add(this.#clock.now() - at);
  }

  requestRefused(source: string, code: string): void {
    this.#source(source).refusals[REFUSAL_LABELS.get(code) ?? "sender"]++;
  }

  eventRouted(route: string, fate: EventDisposition): void {
    const counts = this.#route(route);
    counts.fates[fate]++;
    if (isStartingReason(fate)) counts.deadLettered[fate]++;
  }

  attemptStarted(route: string, job: StartedAttempt): void {
    const counts = this.#route(route);
    counts.started++;
    if (isFirstStart(job)) counts.startDelay.add(this.#clock.now() - job.createdAt);
  }

  attemptSettled(route: string, { outcome, next, createdAt, callMs }: SettledAttempt): void {
    const counts = this.#route(route);
    if (outcome.trouble) counts.troubles[outcome.trouble]++;
    if (callMs !== undefined) {
      counts.callDuration.add(callMs);
      if (wentUnanswered(outcome)) counts.timeouts++;
    }
    if (next.state === "waiting") return;

    // A paused route's probe calls count as `target-down`, and not as failed attempts.
    if (next.state === "queued" && next.isFree) {
      counts.outcomes["target-down"]++;
      return;
    }
    counts.outcomes[outcome.kind === "pending" ? "unknown" : outcome.kind]++;
    if (next.state === "queued") counts.retries++;
    else if (next.state === "dead-lettered") counts.deadLettered[next.reason]++;
    else {
      counts.completed++;
      counts.jobDuration.add(this.#clock.now() - createdAt);
    }
  }

  jobsEnded(route: string, { as, count }: JobsEnded): void {
    const counts = this.#route(route);
    if (as === "completed") counts.completed += count;
    else counts.deadLettered[as] += count;
  }

  fileReached(source: string, { stage, afterMs }: { stage: FileStage; afterMs: number }): void {
    const counts = this.#filesOf(source);
    (stage === "taken" ? counts.pickup : counts.duration).add(afterMs);
  }

  /** All metrics, in Prometheus's text format. A failed read leaves its gauges out, since a zero would mislead. */
  async scrape(sources: ScrapeSources): Promise<{ contentType: string; text: string }> {
    const stats = await this.#read(() => sources.stats());
    const concerns = stats === FAILED ? FAILED : await this.#read(() => sources.concerns(stats));
    const disk = await this.#read(async () => sources.freeDiskBytes());
    if (stats !== FAILED) {
      for (const { name } of stats.sources) this.#source(name);
      for (const { name, watch } of stats.sources) if (watch?.files) this.#filesOf(name);
      for (const { name } of stats.routes) this.#route(name);
    }

    const failed = (reading: unknown) => Number(reading === FAILED);
    const families = [
      ...sourceFamilies([...this.#sources.values()]),
      ...fileFamilies([...this.#files.values()]),
      ...routeFamilies([...this.#routes.values()]),
      ...(stats === FAILED ? [] : [...queueGauges(stats), ...watchGauges(stats)]),
      ...(concerns === FAILED ? [] : [concernGauge(concerns)]),
      ...(typeof disk === "number" ? [diskGauge(disk)] : []),
      readingGauge({ vitals: failed(stats), concerns: failed(concerns), disk: failed(disk) }),
      ...processMetrics(),
    ];
    const { AggregatorRegistry } = await import("prom-client");
    // `aggregate` is prom-client's way to take values that were counted elsewhere. It also leaves the global registry
    // to any program that embeds Onceflow.
    const registry = AggregatorRegistry.aggregate([families.map((family) => ({ ...family, aggregator: "first" }))]);
    return { contentType: registry.contentType, text: await registry.metrics() };
  }

  #read<Value>(reading: () => Promise<Value>): Promise<Value | typeof FAILED> {
    return new Promise((resolve) => {
      const giveUp = () => resolve(FAILED);
      const cancelTimeout = this.#clock.after(READ_TIMEOUT_MS, giveUp);
      reading().then(resolve, giveUp).finally(cancelTimeout);
    });
  }

  #source(name: string): SourceCounters {
    return this.#sources.get(name) ?? add(this.#sources, newSourceCounters(name));
  }

  #filesOf(name: string): FileCounters {
    return this.#files.get(name) ?? add(this.#files, newFileCounters(name));
  }

  #route(name: string): RouteCounters {
    return this.#routes.get(name) ?? add(this.#routes, newRouteCounters(name));
  }
}

function add<Counts extends { name: string }>(all: Map<string, Counts>, counts: Counts): Counts {
  all.set(counts.name, counts);
  return counts;
}

function wentUnanswered({ kind, status }: Outcome): boolean {
  return status === undefined ? kind === "unknown" : status === 408 || status === 504;
}

function readTime(text: string): number | undefined {
  const match = ISO_TIME.exec(text);
  const at = match ? Date.parse(match[1] ? text : `${text}Z`) : 0;
  // A sender that knows no time may send the year 1 or 1970 as a placeholder.
  return at > 0 ? at : undefined;
}
