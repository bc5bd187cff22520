// These invariants use the expiry times of the locks as the consumers were told them.
import { endingOf } from "../records.mjs";
import { groupBy, jobOf } from "./common.mjs";
import { isUnderWay } from "./under-way.mjs";

export function* sharedJobs(run) {
  for (const [jobId, calls] of groupBy(held(run), ({ jobId }) => jobId)) {
    for (const [index, call] of calls.entries()) {
      const holds = (one) => isUnderWay(run, one, call.arrivedAt);
      const other = holds(call) && calls.slice(0, index).find(holds);
      if (other) yield `Job ${jobId} was held as ${other.name} and as ${call.name} at once.`;
    }
  }
}

/** This must hold through crashes and every other fault. */
export function* brokenLocks(run) {
  for (const { name, lock } of held(run)) {
    const early = lock.answers.find(({ refusal, at }) => refusal && run.history.latestTimeBy(at) < lock.until);
    if (early) yield `The lock of ${name} had not run out, and its consumer was told: ${early.refusal}.`;
  }
}

export function* lateSettlements(run) {
  for (const call of held(run).filter(({ lock }) => lock.verdict)) {
    const { askedAt, refusal, value } = call.lock.answers.find(({ verdict }) => verdict);
    const job = jobOf(call, run.records);
    const next = held(run).find(({ jobId, arrivedAt }) => jobId === job.id && arrivedAt > call.arrivedAt);
    if (value && !value.repeated && next?.arrivedAt < askedAt)
      yield `${call.name} was settled after ${next.name} had its job.`;
    const isWanted = job.reason === "outcome-unknown" && job.state === "dead-lettered" && !next;
    if (refusal && isWanted && job.attempts.length === call.attempt) yield `The verdict of ${call.name} was refused.`;
  }
}

export function* lostSettlements(run) {
  for (const call of held(run)) {
    const { verdict, answers } = call.lock;
    const [first, ...repeats] = answers.filter((answer) => answer.verdict);
    if (!first || first.refusal) continue;
    if (repeats.some(({ value }) => !value?.repeated))
      yield `The repeat of ${call.name}'s verdict was not taken as one.`;
    if (verdict === "abandon") continue;

    const job = jobOf(call, run.records);
    const again = held(run).find(({ jobId, claim }) => jobId === job.id && claim.at > call.claim.at);
    if (again) yield `Job ${job.id} was offered as ${again.name} after ${call.name} had ended it.`;
    const stands = verdict === "complete" ? job.state === "completed" : job.reason === "rejected";
    if (!stands) yield `Job ${job.id} is ${endingOf(job)}, though its consumer's word was: ${verdict}.`;
  }
}

function held({ history }) {
  return history.calls.filter(({ lock }) => lock);
}
