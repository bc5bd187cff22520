import type { Concern } from "../core/concern.ts";
import type { DeadLetterGroup } from "../store/monitoring/index.ts";
import type { Store } from "../store/store.ts";
import { type ActivityQuery, type ActivitySeries, readActivity } from "./activity.ts";
import type { Layout } from "./layout.ts";
import { type RouteStats, readStats, type ServiceStats, type SourceStats } from "./vitals.ts";
import { type LocalWatch, readWatchStats, type WatchStats } from "./watches.ts";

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
