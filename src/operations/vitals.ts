import type { JobState } from "../core/job.ts";
import type { Restraints } from "../store/control/index.ts";
import type { EffectsInDoubt } from "../store/effects/index.ts";
import { type DeadLetterGroup, lastEventMark, lastSuccessMark, type Oldest } from "../store/monitoring/index.ts";
import type { Store } from "../store/store.ts";
import type { Layout, RouteLayout } from "./layout.ts";

export interface SourceStats {
  name: string;
  type: string;
  /** Of the last one that was no duplicate. */
  lastEventAt: number | null;
}

export interface RouteStats extends Omit<Restraints, "route"> {
  name: string;
  /** Undefined for a removed route whose jobs are still stored. */
  layout: RouteLayout | undefined;
  jobs: Partial<Record<JobState, number>>;
  oldestQueued: Oldest | null;
  oldestUnderWay: Oldest | null;
  deadLetters: DeadLetterGroup[];
  lastSuccessAt: number | null;
}

/** How everything stands at one time, over all nodes. The overview, the metrics and the alerts all go by it. */
export interface ServiceStats {
  /** By the store's clock. */
  now: number;
  sources: SourceStats[];
  routes: RouteStats[];
  effectsInDoubt: EffectsInDoubt;
}

export async function readStats(
  store: Pick<Store, "control" | "effects" | "monitoring" | "now">,
  layout: Layout,
): Promise<ServiceStats> {
  const [now, counts, restraints, marks, effectsInDoubt] = await Promise.all([
    store.now(),
    store.control.routes.counts(),
    store.control.pauses.list(),
    store.monitoring.marks.all(),
    store.effects.records.inDoubt(),
  ]);
  const groups = counts.some(({ state }) => state === "dead-lettered")
    ? await store.monitoring.holdups.deadLetterGroups()
    : [];

  const routes: RouteStats[] = [];
  for (const name of new Set([...layout.routes.map((route) => route.name), ...counts.map((count) => count.route)])) {
    const own = layout.routes.find((route) => route.name === name);
    const jobs: RouteStats["jobs"] = Object.fromEntries(
      counts.filter(({ route }) => route === name).map((row) => [row.state, row.count]),
    );
    const { paused = null, heldUntil = null, callsToday = 0 } = restraints.find(({ route }) => route === name) ?? {};
    // Once there is budget again, the next job goes out and ends the pause.
    const hasLapsed = paused?.by === "budget" && callsToday < (own?.budget ?? Number.POSITIVE_INFINITY);
    routes.push({
      name,
      layout: own,
      jobs,
      paused: hasLapsed ? null : paused,
      heldUntil,
      callsToday,
      oldestQueued: (jobs.queued && (await store.monitoring.holdups.oldestQueued(name))) || null,
      oldestUnderWay:
        ((jobs.processing || jobs.waiting) && (await store.monitoring.holdups.oldestUnderWay(name))) || null,
      deadLetters: groups.filter(({ route }) => route === name),
      lastSuccessAt: marks.get(lastSuccessMark(name)) ?? null,
    });
  }
  const sources = layout.sources.map((source) => ({
    ...source,
    lastEventAt: marks.get(lastEventMark(source.name)) ?? null,
  }));
  return { now, sources, routes, effectsInDoubt };
}
