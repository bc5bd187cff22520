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
  failedReadsGauge,
  fileFamilies,
  newFileCounters,
  newRouteCounters,
  newSourceCounters,
  processMetrics,
  queueGauges,
  type RouteCounters,
  routeFamilies,
  type SourceCounters,
  sourceFamilies,
  watchGauges,
} from "./definitions.ts";

/** A scrape makes two reads of the store, one after the other, and must end within Prometheus's ten seconds. */
const READ_TIMEOUT_MS = 3_000;
const FAILED = Symbol("failed");

/** The `reason` label of a refused request, by problem code. Any other code has the label `sender`. */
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

/** The reads that each scrape makes for its gauges. */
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
    const counts = this.#sourceCounters(source);
    counts.events[duplicate ? "duplicate" : "accepted"]++;
    const at = duplicate || occurredAt === null ? undefined : readTime(occurredAt);
    if (at !== undefined) counts.lag.add(this.#clock.now() - at);
  }

  requestRefused(source: string, code: string): void {
    this.#sourceCounters(source).refusals[REFUSAL_LABELS.get(code) ?? "sender"]++;
  }

  eventRouted(route: string, disposition: EventDisposition): void {
    const counts = this.#routeCounters(route);
    counts.dispositions[disposition]++;
    if (isStartingReason(disposition)) counts.deadLettered[disposition]++;
  }

  attemptStarted(route: string, job: StartedAttempt): void {
    const counts = this.#routeCounters(route);
    counts.started++;
    if (isFirstStart(job)) counts.startDelay.add(this.#clock.now() - job.createdAt);
  }

  attemptSettled(route: string, { outcome, next, createdAt, callMs }: SettledAttempt): void {
    const counts = this.#routeCounters(route);
    if (outcome.trouble) counts.troubles[outcome.trouble]++;
    if (callMs !== undefined) {
      counts.callDuration.add(callMs);
      if (wentUnanswered(outcome)) counts.timeouts++;
    }
    if (next.state === "waiting") return;

    // An attempt that is given back to the job (`isFree`), as when the target is down, is not counted as a failure.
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
    const counts = this.#routeCounters(route);
    if (as === "completed") counts.completed += count;
    else counts.deadLettered[as] += count;
  }

  fileReached(source: string, { stage, afterMs }: { stage: FileStage; afterMs: number }): void {
    const counts = this.#fileCounters(source);
    (stage === "taken" ? counts.pickup : counts.duration).add(afterMs);
  }

  /** All metrics, in Prometheus's text format. A failed read leaves its gauges out, since a zero would mislead. */
  async scrape(sources: ScrapeSources): Promise<{ contentType: string; text: string }> {
    const stats = await this.#readOrFail(() => sources.stats());
    const concerns = stats === FAILED ? FAILED : await this.#readOrFail(() => sources.concerns(stats));
    const disk = await this.#readOrFail(async () => sources.freeDiskBytes());
    if (stats !== FAILED) {
      for (const { name } of stats.sources) this.#sourceCounters(name);
      for (const { name, watch } of stats.sources) if (watch?.files) this.#fileCounters(name);
      for (const { name } of stats.routes) this.#routeCounters(name);
    }

    const failed = (reading: unknown) => Number(reading === FAILED);
    const families = [
      ...sourceFamilies([...this.#sources.values()]),
      ...fileFamilies([...this.#files.values()]),
      ...routeFamilies([...this.#routes.values()]),
      ...(stats === FAILED ? [] : [...queueGauges(stats), ...watchGauges(stats)]),
      ...(concerns === FAILED ? [] : [concernGauge(concerns)]),
      ...(typeof disk === "number" ? [diskGauge(disk)] : []),
      failedReadsGauge({ vitals: failed(stats), concerns: failed(concerns), disk: failed(disk) }),
      ...processMetrics(),
    ];
    const { AggregatorRegistry } = await import("prom-client");
    // `aggregate` is prom-client's way to take values that were counted elsewhere. It also leaves prom-client's global
    // registry untouched, for any program that embeds Onceflow.
    const registry = AggregatorRegistry.aggregate([families.map((family) => ({ ...family, aggregator: "first" }))]);
    return { contentType: registry.contentType, text: await registry.metrics() };
  }

  #readOrFail<Value>(reading: () => Promise<Value>): Promise<Value | typeof FAILED> {
    return new Promise((resolve) => {
      const giveUp = () => resolve(FAILED);
      const cancelTimeout = this.#clock.after(READ_TIMEOUT_MS, giveUp);
      reading().then(resolve, giveUp).finally(cancelTimeout);
    });
  }

  #sourceCounters(name: string): SourceCounters {
    return this.#sources.get(name) ?? add(this.#sources, newSourceCounters(name));
  }

  #fileCounters(name: string): FileCounters {
    return this.#files.get(name) ?? add(this.#files, newFileCounters(name));
  }

  #routeCounters(name: string): RouteCounters {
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
  // Ignore the year 1 and the start of 1970, which a sender that knows no time may send as a placeholder.
  return at > 0 ? at : undefined;
}
