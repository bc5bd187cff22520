import { endingOf } from "./records.mjs";

/** A schedule that never comes to rest repeats itself long before this. */
const MAX_TRACE_LINES = 1_000;

/** The whole story of a schedule: what it was played with, what happened and what was recorded. */
export function describeRun({ scenario, history, records }) {
  const routes = scenario.routes.map(({ name, idempotent, health, ...rest }) => {
    return `${name}, ${idempotent ? "idempotent" : "plain"}: ${JSON.stringify(rest)}`;
  });
  const events = scenario.events.map((event) => JSON.stringify(event));
  const trace = history.trace.slice(0, MAX_TRACE_LINES).map(({ at, who, what }) => {
    return `${(at / 1_000).toFixed(3).padStart(8)}s  ${who.padEnd(8)}  ${what}`.trimEnd();
  });
  const endings = [
    ...records.verdicts.map(({ eventId, route, verdict }) => `${eventId} on ${route.name}: ${verdict}`),
    ...records.jobs.map((job) => `${job.eventId} on ${job.route.name}: job ${job.id}, ${endingOf(job)}`),
  ];
  return sections({ Routes: routes, Events: events, Trace: trace, Records: endings });
}

export function describeFailure(run, bugName) {
  const replay = `node test/simulation/run.mjs --seed ${run.seed}${bugName ? ` --bug ${bugName}` : ""}`;
  const verdict = sections({
    [`Seed ${run.seed} failed`]: run.breaches.map(({ invariant, how }) => `Broken: ${invariant}. ${how}`),
    "To replay it": [replay],
  });
  return `${describeRun(run)}\n\n${verdict}`;
}

/** Each name is a heading, a colon and an entry. */
export function describeTally(tally) {
  const groups = {};
  for (const name of [...tally.keys()].sort()) {
    const [heading, entry] = name.split(": ");
    groups[heading] ??= [];
    groups[heading].push(`${tally.get(name).toLocaleString("en").padStart(10)}  ${entry}`);
  }
  return sections(groups);
}

function sections(linesByHeading) {
  return Object.entries(linesByHeading)
    .map(([heading, lines]) => [`${heading}:`, ...lines].join("\n  "))
    .join("\n\n");
}
