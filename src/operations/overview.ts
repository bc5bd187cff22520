import type { Concern } from "../core/concern.ts";
import { HOUR_MS, MINUTE_MS } from "../core/time-units.ts";
import { type DeadLetterGroup, NO_ROUTE_TALLY, NO_SOURCE_TALLY } from "../store/monitoring/index.ts";
import type { Store } from "../store/store.ts";
import {
  type Layout,
  type LocalWatch,
  type RouteStats,
  readStats,
  readWatchStats,
  type ServiceStats,
  type SourceStats,
  type WatchStats,
} from "./stats.ts";

export interface OverviewOptions {
  store: Store;
  layout: Layout;
  /** The one list, which the alerts also go by. */
  concerns(vitals: FullVitals): Promise<Concern[]>;
  freeDiskBytes(): number | null;
  /** Undefined for a source that is sent its events. */
  watchOf(source: string): LocalWatch | undefined;
}

export interface FullVitals extends ServiceStats {
  sources: (SourceStats & { watch: WatchStats | null })[];
}

/** A group of dead letters as a piece of work. */
export interface DeadLetterReview extends DeadLetterGroup {
  owner: string | null;
  /** When its oldest should have been decided on. */
  reviewBy: number;
}

const DEFAULT_REVIEW_MS = 86_400_000;

/** How things stand, for an operator who has just come on duty. */
export class Overview {
  readonly #options: OverviewOptions;

  constructor(options: OverviewOptions) {
    this.#options = options;
  }

  async vitals(): Promise<FullVitals> {
    const { store, layout, watchOf } = this.#options;
    const vitals = await readStats(store, layout);
    const sources = vitals.sources.map(async (source) => {
      const local = watchOf(source.name);
      return { ...source, watch: local ? await readWatchStats(store, source.name, local, vitals.now) : null };
    });
    return { ...vitals, sources: await Promise.all(sources) };
  }

  activity(query: ActivityQuery): Promise<ActivitySeries> {
    return readActivity(this.#options.store, this.#options.layout, query);
  }

  freeDiskBytes(): number | null {
    return this.#options.freeDiskBytes();
  }

  /** Those that need action come first, then the oldest. */
  async concerns(vitals?: FullVitals): Promise<Concern[]> {
    return this.#options.concerns(vitals ?? (await this.vitals()));
  }
}

export function reviewsOf({ layout, deadLetters }: RouteStats): DeadLetterReview[] {
  const { owner = null, reviewMs = DEFAULT_REVIEW_MS } = layout ?? {};
  return deadLetters.map((group) => ({ ...group, owner, reviewBy: group.oldestAt + reviewMs }));
}

export const RANGES = {
  "1h": { step: MINUTE_MS, points: 60 },
  "6h": { step: MINUTE_MS, points: 360 },
  "24h": { step: HOUR_MS, points: 24 },
  "7d": { step: HOUR_MS, points: 168 },
  "30d": { step: HOUR_MS, points: 720 },
} as const;

export interface ActivityQuery {
  range: keyof typeof RANGES;
  /** Only this route, and the sources that feed it. */
  route?: string | undefined;
}

export type ActivitySeries = Awaited<ReturnType<typeof readActivity>>;

/** One point for each step up to the present one, and the range's totals for each source and route. */
export async function readActivity(
  store: Pick<Store, "monitoring" | "now">,
  layout: Layout,
  { range, route }: ActivityQuery,
) {
  const { step, points } = RANGES[range];
  const now = await store.now();
  const period = { step, since: now - (now % step) - (points - 1) * step };
  const feeding = layout.routes.find(({ name }) => name === route)?.sources ?? [];
  const series = await store.monitoring.tallies.series(
    period,
    route === undefined ? {} : { sources: feeding, routes: [route] },
  );
  const totals = await store.monitoring.tallies.totals(period);

  return {
    stepMs: step,
    points: Array.from({ length: points }, (_, index) => {
      const at = period.since + index * step;
      return { at, ...(series.sources.get(at) ?? NO_SOURCE_TALLY), ...routeActivityOf(series.routes.get(at)) };
    }),
    sources: Array.from(totals.sources, ([name, tally]) => ({ name, ...tally })),
    routes: Array.from(totals.routes, ([name, tally]) => ({ name, ...routeActivityOf(tally) })),
  };
}

function routeActivityOf(tally = NO_ROUTE_TALLY) {
  const { jobs, filtered, completed, retries, throttled, starts } = tally;
  return {
    jobs,
    filtered,
    duplicateKeys: tally.duplicates,
    completed,
    retries,
    throttled,
    deadLettered: tally.dead_lettered,
    starts,
    delayMs: starts === 0 ? null : Math.round(tally.delay_ms / starts),
    maxDelayMs: starts === 0 ? null : tally.max_delay_ms,
    backlog: tally === NO_ROUTE_TALLY ? null : tally.max_backlog,
  };
}
