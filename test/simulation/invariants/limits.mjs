// The store applies both limits when it commits a claim, and these judge them where the calls arrive.
import { USUAL_DELAY_MS } from "../world/database-link.mjs";
import { SEND_DELAY_MS } from "../world/target.mjs";
import { arrivals } from "./common.mjs";
import { isUnderWay } from "./under-way.mjs";

/** From the commit of a claim to the arrival of its call, when nothing is wrong. */
const USUAL_LAG_MS = USUAL_DELAY_MS + SEND_DELAY_MS;

/** A run that is waited for, and a job that a consumer holds, take their share too. */
export function* callsOverConcurrency(run) {
  for (const route of run.scenario.routes) {
    const calls = arrivals(run.history, route);
    for (const { name, arrivedAt } of calls) {
      const { length } = calls.filter((call) => isUnderWay(run, call, arrivedAt));
      if (length > route.settings.concurrency) yield `With ${name}, ${route.name} had ${length} under way.`;
    }
  }
}

/**
 * A call does not count if a freeze, a slow answer or a ping held it back after its claim, since it then arrives among
 * later ones. A period does not count if the clock was set forward in it, since the store then sees it as over.
 */
export function* callsOverRate({ scenario, history }) {
  const jumps = history.disturbances.filter(({ kind }) => kind === "clock set forward");
  for (const route of scenario.routes.filter(({ settings }) => settings.rate)) {
    const { limit, perMs } = scenario.configuration.routes[route.name].rate;
    const calls = arrivals(history, route).filter((call) => !call.claim.isProbe && !wasHeldBack(history, call));
    for (const [index, last] of calls.slice(limit).entries()) {
      const from = calls[index].arrivedAt - USUAL_LAG_MS;
      const hasJump = jumps.some((jump) => from <= jump.from && jump.from <= last.arrivedAt);
      if (last.arrivedAt - from < perMs && !hasJump) yield `${last.name} is over the rate of ${route.name}.`;
    }
  }
}

function wasHeldBack(history, { process, arrivedAt }) {
  return history.disturbances
    .filter(({ kind }) => kind === "freeze" || kind === "slowly answered commit")
    .some((fault) => fault.process === process && fault.until <= arrivedAt && arrivedAt <= fault.until + USUAL_LAG_MS);
}
