import { type Concern, ofSource } from "../../core/concern.ts";
import { Problem } from "../../core/problem.ts";
import type { EffectsInDoubt } from "../../store/effects/index.ts";
import type { Store } from "../../store/store.ts";
import { formatCount } from "../alerts/words.ts";
import type { FullVitals } from "../overview.ts";
import type { DetailedConcern } from "./found.ts";
import { stuckJobConcerns } from "./holdups.ts";
import type { Refusals } from "./refusals.ts";
import type { ConcernReporter } from "./reports.ts";
import { routeConcerns } from "./routes.ts";

export interface ConcernSources {
  store: Pick<Store, "monitoring">;
  reports: ConcernReporter;
  refusals: Refusals;
  /** Throws a problem while events are refused for want of room. */
  checkRoom(): void;
}

/** All that is wrong with the work, before any alert rule has had its say. Every node finds the same. */
export async function findConcerns({ store, reports, refusals, checkRoom }: ConcernSources, vitals: FullVitals) {
  const { routes, now } = vitals;
  const concerns: DetailedConcern[] = [
    ...diskConcerns(checkRoom),
    ...(await reports.read(vitals)),
    ...(await refusals.concerns(vitals)),
    ...unroutedConcerns(vitals),
    ...effectConcerns(vitals.effectsInDoubt),
  ];
  for (const route of routes)
    concerns.push(...routeConcerns(route, now), ...(await stuckJobConcerns(store.monitoring, route, now)));
  return concerns;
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
function unroutedConcerns({ sources, routes }: FullVitals): Concern[] {
  const isRouted = (source: string) => routes.some(({ layout }) => layout?.sources.includes(source));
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
