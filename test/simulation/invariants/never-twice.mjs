import { differ, groupBy } from "./common.mjs";
import { hasBeenInDoubt } from "./identity.mjs";

export function* secondJobs({ scenario, history, records }) {
  const news = history.acknowledgements.filter(({ receipt }) => !receipt.duplicate && scenario.repeats === "same id");
  for (const [eventId, receipts] of groupBy(news, ({ event }) => event.eventId)) {
    if (receipts.length > 1) yield `Senders were told ${receipts.length} times that ${eventId} is new.`;
  }
  // A job that was superseded or requeued has handed its work on to the next. A copy that is held, and a job
  // that was discarded with no effect, stand for no work.
  const holders = records.jobs
    .filter(({ state }) => state !== "superseded" && state !== "requeued")
    .filter((job) => !(job.isCopy && ["conflict", "invalid"].includes(job.reason)))
    .filter((job) => job.state !== "discarded" || hasBeenInDoubt(job, records));
  for (const [work, jobs] of groupBy(holders, (job) => job.work)) {
    if (jobs.length > 1) yield `${work} has the jobs ${jobs.map((job) => job.id).join(" and ")}.`;
  }
}

/** Only an operator may send a call again whose outcome is unknown, and each such choice is good for one call. */
export function* repeatedCalls({ history, records }) {
  const plainCalls = history.calls.filter(({ route }) => !route.idempotent);
  for (const [work, calls] of groupBy(plainCalls, (call) => call.work)) {
    const repeated = calls.slice(0, -1).filter((call, index) => !saidNo(call, calls[index + 1].madeAt));
    const resent = records.jobs.filter((job) => job.work === work && history.resentJobIds.has(job.id));
    if (repeated.length > resent.length) {
      yield `${work} was called again after ${repeated.at(-1).name}, which may have taken effect.`;
    }
  }
}

function saidNo({ told, deniedAt }, by) {
  return told === "transient" || told === "permanent" || deniedAt <= by;
}

export function* changedIdempotencyKeys({ history }) {
  for (const [work, calls] of groupBy(history.calls, (call) => call.work)) {
    if (differ(calls, (call) => call.idempotencyKey)) yield `The calls for ${work} carry different keys.`;
  }
  for (const calls of groupBy(history.calls, (call) => call.idempotencyKey).values()) {
    if (differ(calls, (call) => call.work)) yield `${calls[0].work} shares its key with other work.`;
  }
}

export function* repeatedDecisions({ history }) {
  for (const [requestId, answers] of groupBy(history.decisions, ({ request }) => request.requestId)) {
    if (differ(answers, ({ report }) => report.auditId)) yield `The request of ${requestId} was carried out twice.`;
  }
}
