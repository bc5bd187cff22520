import { arrivals, groupBy, jobOf } from "./common.mjs";
import { isUnderWay } from "./under-way.mjs";

export function* callsOutOfOrder(run) {
  for (const route of run.scenario.routes.filter(({ settings }) => settings.ordered)) {
    const withSubject = arrivals(run.history, route).filter(({ event }) => event.entityId !== null);
    for (const calls of groupBy(withSubject, ({ event }) => event.entityId).values()) {
      // A call that its node held back until its lease was lost may arrive at any time.
      for (const call of calls.filter((one) => isUnderWay(run, one, one.arrivedAt))) {
        yield* breachesOf(call, calls.slice(0, calls.indexOf(call)), run);
      }
    }
  }
}

function* breachesOf(call, before, run) {
  const { history, records } = run;
  const isLater = (one, other) => history.stored.get(one.event).place > history.stored.get(other.event).place;
  const isReprocessed = jobOf(call, records).requeuedFrom !== null;

  for (const other of before.filter(({ event }) => event !== call.event)) {
    const { state, reason } = jobOf(other, records);
    if (isUnderWay(run, other, call.arrivedAt)) yield `${call.name} came while ${other.name} was under way.`;
    // A job that has only met a switched-off flow has not begun, and gives way to an earlier one that is reprocessed.
    if (isReprocessed && other.metSwitchedOff) continue;
    // A dead letter has given up its place in the subject's order. It may get the place back unless a later job has
    // been done since.
    if (isLater(other, call) && (!isReprocessed || state === "completed")) {
      yield `${call.name} came after ${other.name}, whose event was committed later.`;
    }
    if (reason === "outcome-unknown" && !mayBeResolved(other, call.arrivedAt, history)) {
      yield `${call.name} came while the outcome of ${other.name} was unknown.`;
    }
  }
}

/**
 * The doubt is resolved by the flow's late report, or by a person. Reprocessing a whole route leaves unknown outcomes
 * as they are.
 */
function mayBeResolved({ jobId, route }, by, { calls, requests }) {
  const hasReported =
    route.mode === "callback" && calls.some((call) => call.jobId === jobId && call.run?.endedAt <= by);
  const selects = ({ action, filter }) =>
    filter.ids?.includes(jobId) || (action === "discard" && filter.route === route.name);
  return hasReported || requests.some((request) => request.at <= by && selects(request));
}
