import { workOf } from "../scenario.mjs";
import { LEASE_MS } from "../wiring.mjs";
import { LOOK_AGAIN_MS } from "../world/database.mjs";

/** Enough for every event of a schedule to take its turn, and less than the shortest timeout of a bad route. */
const PROMPT_MS = 500;

/** How long after a fault the dead leases may still take up a route's slots. */
const AFTERMATH_MS = LEASE_MS + LOOK_AGAIN_MS;

/** A fault of a node, the database or the clock excuses a wait on a healthy route. No other route's trouble does. */
export function* heldUpEvents({ scenario, history }) {
  const healthyRoutes = scenario.routes.filter(({ health }) => health === "healthy");
  for (const { at, event, receipt } of history.acknowledgements) {
    const dueAt = at + PROMPT_MS;
    const isExcused = history.disturbances.some(({ from, until }) => from <= dueAt && at <= until + AFTERMATH_MS);
    const isRepeat =
      scenario.repeats === "same id" ? receipt.duplicate : history.stored.get(event)?.at < at - PROMPT_MS;
    if (isRepeat || isExcused || (scenario.isCluster && isRecoveryPutOff(history, at, dueAt))) continue;

    for (const work of healthyRoutes.map((route) => workOf(route, event))) {
      const isPrompt = history.calls.some((call) => call.work === work && call.arrivedAt <= dueAt);
      if (!isPrompt) yield `${work} had not been called ${PROMPT_MS} ms after its acknowledgement.`;
    }
  }
}

/**
 * A node that joins a cluster waits before it treats any lease as lost, so dead leases can last longer than the fault's
 * usual aftermath.
 */
function isRecoveryPutOff({ starts, disturbances }, at, dueAt) {
  const followsFault = (start) => disturbances.some(({ from }) => from <= start);
  return starts.some((start) => start <= dueAt && at <= start + LEASE_MS / 2 && followsFault(start));
}
