import { type Concern, keyOfConcern } from "../../core/concern.ts";
import { HOLD_CONCERN_MS, type ReportedConcern } from "../../store/monitoring/index.ts";
import type { FullVitals } from "../overview.ts";
import type { TaskContext } from "../rounds.ts";
import { aboutWatch, type LocalWatch } from "../watches.ts";

export interface ConcernReporterOptions extends TaskContext<"monitoring"> {
  /** What this node's parts, such as its sources, have to report. */
  localConcerns(): Concern[];
  /** Undefined for a source that is sent its events. */
  watchOf(source: string): LocalWatch | undefined;
}

/** The time that a heartbeat or a collector has, after a start, to fail again. */
const FIRST_TRY_MS = 20_000;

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
  async read(vitals: FullVitals): Promise<Concern[]> {
    const local = this.#options.localConcerns();
    const ended = this.#ended(local);
    const stored = (await this.#options.store.monitoring.concerns.list())
      .filter((report) => this.#stands(report, vitals) && !ended.includes(keyOfConcern(report.concern)))
      .map(({ concern }) => concern);
    const watched = vitals.sources.flatMap(({ name, watch }) => aboutWatch(name, watch));
    return [...new Map([...stored, ...watched, ...local].map((concern) => [keyOfConcern(concern), concern])).values()];
  }

  /** Removes what nodes have left behind, once it no longer stands. */
  async sweep(vitals: FullVitals): Promise<void> {
    const { concerns } = this.#options.store.monitoring;
    const over = (await concerns.list()).filter((report) => !this.#stands(report, vitals));
    await concerns.end(over.map(({ concern }) => keyOfConcern(concern)));
  }

  /** A node that has lost its turn at a source no longer knows how that source fares. */
  #ended(local: Concern[]): string[] {
    const present = new Set(local.map(keyOfConcern));
    const isSeen = ({ source }: Concern) => source === undefined || (this.#options.watchOf(source)?.isWatching ?? true);
    return [...this.#reported].filter(([key, concern]) => !present.has(key) && isSeen(concern)).map(([key]) => key);
  }

  #stands({ concern, reportedAt }: ReportedConcern, { sources, now }: FullVitals): boolean {
    const isFresh = now - reportedAt < HOLD_CONCERN_MS;
    if (concern.source === undefined) return isFresh || this.#options.clock.elapsed() - this.#startedAt < FIRST_TRY_MS;
    const source = sources.find(({ name }) => name === concern.source);
    if (!source) return false;
    return isFresh || Math.max(source.watch?.caughtUpAt ?? 0, source.lastEventAt ?? 0) <= reportedAt;
  }
}
