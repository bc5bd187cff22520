import { groupBy, jobOf } from "./common.mjs";

/** A node that cannot store the pause counts the attempt, or it would call again at once. */
const KEEPS_PAUSE_FROM_STORE = ["failed transaction", "unanswered transaction", "database out of reach"];

export function* attemptsSpentOnPauses({ history, records }) {
  for (const call of history.calls.filter(({ metSwitchedOff, told }) => metSwitchedOff && told === "transient")) {
    const attempt = jobOf(call, records).attempts.find(({ runId }) => runId === call.name);
    if (attempt?.outcome !== "transient") continue;
    const settledAt = history.commits.find(({ settlements }) => {
      return settlements.some(({ outcome }) => outcome.runId === call.name);
    }).at;
    const isExcused = history.disturbances.some(({ kind, process, from, until }) => {
      return (
        KEEPS_PAUSE_FROM_STORE.includes(kind) && process === call.process && from <= settledAt && until >= call.madeAt
      );
    });
    if (!isExcused) yield `${call.name} met a switched-off flow, and counted as an attempt.`;
  }
  // A late callback or settlement that asks for a retry gets none, however many attempts were left.
  for (const { id, reason, attempts, route } of records.jobs) {
    const least = { "attempts-exhausted": route.settings.retry?.attempts, deadline: 1 }[reason];
    if (attempts.length < least && route.mode !== "callback" && route.mode !== "pull")
      yield `Job ${id} ended as ${reason} after ${attempts.length} attempts.`;
  }
}

/**
 * No simulated outage lasts so long that the worker risks a job as a probe. Only a switched-off flow and a budget are
 * probed with real jobs.
 */
export function* jobsRiskedInOutages({ history }) {
  for (const { name, route, claim } of history.calls.filter(({ metOutage, claim }) => metOutage && claim.isProbe)) {
    const isExcused = route.switchedOff || route.settings.budget || claim.at < route.outage.from;
    if (!isExcused) yield `${name} was sent as a probe during the outage of ${route.name}.`;
  }
}

export function* callsDuringPauses({ history }) {
  for (const { route, from, until } of history.pauses) {
    const started = history.calls.filter(
      (call) => call.route === route && from < call.claim.at && call.claim.at < until,
    );
    for (const { name } of started) yield `${name} was started while an operator had paused ${route.name}.`;
  }
}

export function* callsOverBudget({ scenario, history }) {
  for (const route of scenario.routes.filter(({ settings }) => settings.budget)) {
    const calls = history.calls.filter((call) => call.route === route);
    for (const [day, { length }] of groupBy(calls, ({ claim }) => dayOf(claim, history))) {
      if (length > route.settings.budget) yield `${route.name} started ${length} calls on ${day}.`;
    }
  }
}

/** A call belongs to the day of its start. Once a route has begun a day, setting the clock back does not undo that. */
function dayOf({ route, at }, { claims }) {
  const times = claims.filter((claim) => claim.route === route && claim.at <= at).map(({ time }) => time);
  return new Date(Math.max(...times)).toISOString().slice(0, 10);
}
