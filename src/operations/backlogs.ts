import { MINUTE_MS } from "../core/time-units.ts";
import { NO_ROUTE_TALLY } from "../store/monitoring/index.ts";
import type { Store } from "../store/store.ts";
import { PeriodicTask, type TaskContext } from "./rounds.ts";

/** A route on which nothing happens is not tallied. This puts its backlog into every step nevertheless. */
export function backlogRounds(surroundings: TaskContext<"monitoring">): PeriodicTask {
  const work = () => tallyBacklogs(surroundings.store);
  return new PeriodicTask({ name: "backlogs", everyMs: MINUTE_MS / 3, onOneNode: true, work }, surroundings);
}

async function tallyBacklogs(store: Pick<Store, "control" | "monitoring">): Promise<void> {
  const queued = (await store.control.routes.counts()).filter(({ state, count }) => state === "queued" && count > 0);
  const routes = new Map(queued.map(({ route, count }) => [route, { ...NO_ROUTE_TALLY, max_backlog: count }]));
  if (routes.size > 0) await store.monitoring.tallies.add({ sources: new Map(), routes });
}
