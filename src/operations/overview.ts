import { HOUR_MS, MINUTE_MS } from "../core/clock.ts";
import type { Concern } from "../core/concern.ts";
import { NO_ROUTE_TALLY, NO_SOURCE_TALLY } from "../store/monitoring/index.ts";
import type { Store } from "../store/store.ts";
import { type ConfigurationLayout, type LocalWatch, readStats, type ServiceStats } from "./stats.ts";

export const RANGES = {
  "1h": { step: MINUTE_MS, points: 60 },
  "6h": { step: MINUTE_MS, points: 360 },
  "24h": { step: HOUR_MS, points: 24 },
  "7d": { step: HOUR_MS, points: 168 },
  "30d": { step: HOUR_MS, points: 720 },
} as const;

interface OverviewOptions {
  store: Store;
  layout: ConfigurationLayout;
  concerns(stats: ServiceStats): Promise<Concern[]>;
  freeDiskBytes(): number | null;
  /** Undefined for a source that does not watch, because senders post to it. */
  watchOf(source: string): LocalWatch | undefined;
}

interface ActivityQuery {
  range: keyof typeof RANGES;
  /** Limits the chart to this route and the sources that feed it. */
  route?: string | undefined;
}

/** Reads what the console's overview shows: current stats, concerns and charts. */
export class Overview {
  readonly #options: OverviewOptions;

  constructor(options: OverviewOptions) {
    this.#options = options;
  }

  stats(): Promise<ServiceStats> {
    const { store, layout, watchOf } = this.#options;
    return readStats(store, layout, watchOf);
  }

  /** The charts' data: a point for each minute or hour of the range, and the range's totals by source and by route. */
  async activity({ range, route }: ActivityQuery) {
    const { store, layout } = this.#options;
    const { step, points } = RANGES[range];
    const now = await store.now();
    const period = { step, since: now - (now % step) - (points - 1) * step };
    const feeding = layout.routes.find(({ name }) => name === route)?.sources ?? [];
    const filter = route === undefined ? {} : { sources: feeding, routes: [route] };
    const series = await store.monitoring.tallies.series(period, filter);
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

  freeDiskBytes(): number | null {
    return this.#options.freeDiskBytes();
  }

  /** The concerns that need action come first, and each group is sorted oldest first. */
  concerns(stats: ServiceStats): Promise<Concern[]> {
    return this.#options.concerns(stats);
  }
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
