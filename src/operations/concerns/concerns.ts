// Finds the concerns: everything that an operator should know now, before any alert rule is applied.
import { type Concern, keyOfConcern, ofSource } from "../../core/concern.ts";
import { Problem } from "../../core/problem.ts";
import type { EffectsInDoubt } from "../../store/effects/index.ts";
import { HOLD_CONCERN_MS, type ReportedConcern } from "../../store/monitoring/index.ts";
import type { Store } from "../../store/store.ts";
import { formatCount } from "../format.ts";
import type { TaskContext } from "../periodic-task.ts";
import type { LocalWatch, ServiceStats } from "../stats.ts";
import type { Refusals } from "./refusals.ts";
import { type DetailedConcern, routeConcerns } from "./route-concerns.ts";

/** The time that a heartbeat or a collector has, after a start, to fail again. */
const FIRST_TRY_MS = 20_000;

interface ConcernSources {
  store: Pick<Store, "monitoring">;
  reporter: ConcernReporter;
  refusals: Refusals;
  /** Throws a problem while events are refused for want of room. */
  checkRoom(): void;
}

export interface ConcernReporterOptions extends TaskContext<"monitoring"> {
  /** What this node's parts, such as its sources, have to report. */
  localConcerns(): Concern[];
  /** Undefined for a source that is sent its events. */
  watchOf(source: string): LocalWatch | undefined;
}

/** All that is wrong with the work, before any alert rule has had its say. Every node finds the same. */
export async function findConcerns({ store, reporter, refusals, checkRoom }: ConcernSources, stats: ServiceStats) {
  const { routes, now } = stats;
  const concerns: DetailedConcern[] = [
    ...diskConcerns(checkRoom),
    ...(await reporter.read(stats)),
    ...(await refusals.concerns(stats)),
    ...unroutedConcerns(stats),
    ...effectConcerns(stats.effectsInDoubt),
  ];
  for (const route of routes) concerns.push(...(await routeConcerns(store.monitoring, route, now)));
  return concerns;
}

/**
 * Shares the concerns that parts hold in memory. One ends when the node that reported it sees it end. If that node
 * stops or reloads first, the concern stands until its source is seen to work.
 */
export class ConcernReporter {
  readonly #options: ConcernReporterOptions;
  readonly #startedAt: number;
  /** What this node reported last, by key. */
  #reported = new Map<string, Concern>();

  constructor(options: ConcernReporterOptions) {
    this.#options = options;
    this.#startedAt = options.clock.elapsed();
  }

  async report(): Promise<void> {
    const { store, localConcerns } = this.#options;
    const local = localConcerns();
    await store.monitoring.concerns.end(this.#ended(local));
    await store.monitoring.concerns.hold(local);
    this.#reported = new Map(local.map((concern) => [keyOfConcern(concern), concern]));
  }

  /** Those of all nodes. Where two tell of the same, the fresher word counts. */
  async read(stats: ServiceStats): Promise<Concern[]> {
    const local = this.#options.localConcerns();
    const ended = this.#ended(local);
    const stored = (await this.#options.store.monitoring.concerns.list())
      .filter((report) => this.#isActive(report, stats) && !ended.includes(keyOfConcern(report.concern)))
      .map(({ concern }) => concern);
    const watched = stats.sources.flatMap(({ name, watch }) => watch?.concerns.map((one) => ofSource(name, one)) ?? []);
    return [...new Map([...stored, ...watched, ...local].map((concern) => [keyOfConcern(concern), concern])).values()];
  }

  /** Removes what nodes have left behind, once it no longer stands. */
  async sweep(stats: ServiceStats): Promise<void> {
    const { concerns } = this.#options.store.monitoring;
    const stale = (await concerns.list()).filter((report) => !this.#isActive(report, stats));
    await concerns.end(stale.map(({ concern }) => keyOfConcern(concern)));
  }

  /** A node that has lost its turn at a source no longer knows how that source fares. */
  #ended(local: Concern[]): string[] {
    const present = new Set(local.map(keyOfConcern));
    const canObserve = ({ source }: Concern) =>
      source === undefined || (this.#options.watchOf(source)?.isWatching ?? true);
    return [...this.#reported].filter(([key, concern]) => !present.has(key) && canObserve(concern)).map(([key]) => key);
  }

  #isActive({ concern, reportedAt }: ReportedConcern, { sources, now }: ServiceStats): boolean {
    const isFresh = now - reportedAt < HOLD_CONCERN_MS;
    if (concern.source === undefined) return isFresh || this.#options.clock.elapsed() - this.#startedAt < FIRST_TRY_MS;
    const source = sources.find(({ name }) => name === concern.source);
    if (!source) return false;
    return isFresh || Math.max(source.watch?.caughtUpAt ?? 0, source.lastEventAt ?? 0) <= reportedAt;
  }
}

function diskConcerns(checkRoom: () => void): Concern[] {
  try {
    checkRoom();
    return [];
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return [{ kind: "disk", needsAction: true, text: error.details.problem, since: null }];
  }
}

/** A source without a route acknowledges its events all the same, so its sender cannot tell either. */
function unroutedConcerns({ sources, routes }: ServiceStats): Concern[] {
  const isRouted = (source: string) => routes.some(({ settings }) => settings?.sources.includes(source));
  return sources
    .filter(({ name, lastEventAt }) => lastEventAt !== null && !isRouted(name))
    .map(({ name }) => {
      const text = "It has received events, and no route takes them. Add a route, or remove the source.";
      return ofSource(name, { id: "unrouted", needsAction: true, text, since: null });
    });
}

function effectConcerns({ count, oldestAt }: EffectsInDoubt): Concern[] {
  if (count === 0) return [];
  const text = `The ledger has ${formatCount(count, "effect")} in doubt. Find out whether the work was done, and settle it.`;
  return [{ kind: "effects", needsAction: true, text, since: oldestAt }];
}
