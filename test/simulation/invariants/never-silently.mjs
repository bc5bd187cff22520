import { endingOf } from "../records.mjs";

const LIVE_STATES = ["queued", "processing", "waiting"];

export function* missingEndings({ scenario, records }) {
  const fates = [...records.verdicts, ...records.jobs];
  for (const { eventId } of records.events) {
    for (const route of scenario.routes) {
      const hasFate = fates.some((fate) => fate.eventId === eventId && fate.route === route);
      if (!hasFate) yield `${eventId} has neither a job nor a verdict on ${route.name}.`;
    }
  }
  for (const { id, state, reason, detail } of records.jobs) {
    if (LIVE_STATES.includes(state)) yield `Job ${id} is still ${state}.`;
    if (state === "dead-lettered" && !(reason && detail)) yield `Job ${id} is a dead letter that does not say why.`;
  }
}

/** What was filtered or superseded is judged in `gates.mjs`. */
export function* falseEndings(run) {
  for (const { verdict, eventId, route, work, holderId } of run.records.verdicts) {
    const hasHolder = run.records.jobs.some((job) => job.id === holderId && job.work === work);
    if (verdict === "duplicate" && !hasHolder) yield `${eventId} is not a duplicate on ${route.name}.`;
  }
  for (const job of run.records.jobs) {
    if (!isEndingTrue(job, run)) yield `Job ${job.id} is recorded as ${endingOf(job)}, and the facts say otherwise.`;
  }
}

function isEndingTrue(job, { history, records }) {
  const tookEffect = history.calls.some((call) => call.work === job.work && call.tookEffect);
  switch (job.state) {
    case "completed":
      return tookEffect;
    case "requeued":
      return records.jobs.some((other) => other.requeuedFrom === job.id);
    case "dead-lettered":
      // Any other reason tells an operator that it is safe to reprocess.
      return !tookEffect || job.reason === "conflict" || job.route.idempotent || hasBeenInDoubt(job.work, records);
    default:
      return true;
  }
}

function hasBeenInDoubt(work, records) {
  return records.jobs.some((job) => job.work === work && job.reason === "outcome-unknown");
}
