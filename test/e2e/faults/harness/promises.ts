// Judges a run by what can be seen from outside: what senders were told, what targets saw and what the API shows.

/**
 * Describes each broken promise. Each route is `{ name, idempotent, concurrency, calls, mostAtOnce, hanging, jobs }`. A
 * job may be in doubt for only two reasons: `kills` of a node, and calls that a route's target left `unanswered`.
 */
export function brokenPromises({ replies, routes, kills = 0, unanswered = 0 }) {
  const acknowledgements = byEvent(replies.filter(({ status }) => status === 202));
  const broken = [...ofReplies(replies, acknowledgements)];
  for (const route of routes) {
    const [jobs, calls] = [byEvent(route.jobs), byEvent(route.calls)];
    for (const eventId of new Set([...acknowledgements.keys(), ...jobs.keys(), ...calls.keys()])) {
      const story = { eventId, jobs: jobs.get(eventId) ?? [], calls: calls.get(eventId) ?? [] };
      for (const fault of ofEvent(route, story)) broken.push(`${route.name}: ${eventId} ${fault}`);
    }
    for (const fault of ofRoute(route, kills * route.concurrency + unanswered)) broken.push(`${route.name}: ${fault}`);
  }
  return broken;
}

/** How many attempts ended with nobody knowing whether their call took effect. */
export function doubtsOf({ jobs, calls }) {
  const attempts = jobs.reduce((sum, job) => sum + job.attempts, 0);
  const doneOrUnderWay = jobs.filter(({ state }) => state === "completed" || state === "processing");
  return attempts - doneOrUnderWay.length - calls.filter((call) => call.refused).length;
}

function* ofReplies(replies, acknowledgements) {
  for (const { eventId, status, retryAfter } of replies) {
    if (status !== 202 && !(status === 503 && retryAfter)) yield `${eventId} got ${status}, and no time to come back`;
  }
  for (const [eventId, receipts] of acknowledgements) {
    if (receipts.filter((receipt) => !receipt.duplicate).length > 1) yield `${eventId} was taken as new twice`;
  }
}

function* ofEvent(route, { eventId, jobs, calls }) {
  const effects = calls.filter((call) => !call.refused).length;
  if (effects > 1 && !route.idempotent) yield "took effect twice";
  if (new Set(calls.map((call) => call.key)).size > 1) yield "came under two keys";
  if (jobs.filter((job) => job.state !== "requeued").length > 1) yield "has two jobs";

  const job = jobs.at(-1);
  if (!job || job.state === "requeued") yield "is lost";
  else if (job.state === "completed") {
    if (effects === 0) yield "is shown as completed, but never took effect";
  } else if (job.state === "dead-lettered") {
    const isTrue = job.reason === "outcome-unknown" ? !route.idempotent : calls.length > 0 && effects === 0;
    if (!job.reason || !isTrue) yield `was given up for no true reason (${job.reason})`;
  } else if (!route.hanging.includes(eventId) && route.hanging.length < route.concurrency) {
    yield `is held up (${job.state})`;
  }
}

function* ofRoute(route, excusedDoubts) {
  const { calls, mostAtOnce, concurrency } = route;
  if (mostAtOnce > concurrency) yield `${mostAtOnce} calls at once, of ${concurrency} allowed`;
  if (new Set(calls.map((call) => call.key)).size < byEvent(calls).size) yield "two events share a key";
  if (doubtsOf(route) > excusedDoubts) yield `${doubtsOf(route)} attempts in doubt, of ${excusedDoubts} excused`;
}

function byEvent(items) {
  const groups = new Map();
  for (const item of items) groups.set(item.eventId, [...(groups.get(item.eventId) ?? []), item]);
  return groups;
}
