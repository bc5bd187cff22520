import { endingOf } from "../records.mjs";
import { differ, jobOf } from "./common.mjs";

/** This holds for an idempotent target too. */
export function* repostedRuns({ history }) {
  for (const call of history.calls.filter(({ name }) => history.takenOn.has(name))) {
    const again = history.calls.find((other) => other.jobId === call.jobId && other.claim.at > call.claim.at);
    const mayAskForIt = call.route.lookup?.trustsNo || (call.route.mode === "callback" && call.run.report.retry);
    if (again && !(mayAskForIt && call.deniedAt <= again.madeAt))
      yield `${again.name} posted again what the flow took on with ${call.name}.`;
  }
}

export function* lostReports({ history, records }) {
  for (const call of history.calls.filter(({ run }) => run?.answers.length > 0)) {
    const job = jobOf(call, records);
    const { answers, report } = call.run;
    const own = answers.filter((answer) => answer.report === report);
    const [first] = own;
    if (answers.some(({ refusal }) => refusal === "callback-unknown")) yield `The URL of ${call.name} was not known.`;

    if (first.refusal) {
      const isWanted = job.state === "dead-lettered" && job.reason === "outcome-unknown";
      if (isWanted && job.attempts.length === call.attempt) yield `The report of ${call.name} was refused.`;
      continue;
    }
    if (differ(own, ({ refusal }) => refusal)) yield `The same report of ${call.name} was refused the second time.`;
    if (answers.some((answer) => answer.report !== report && !answer.refusal)) yield `${call.name} reported twice.`;
    if (own.filter(({ value }) => value?.repeated === false).length > 1) yield `${call.name} was settled twice.`;
    if (!isRecorded(report, call, job)) yield `${call.name} ${report.status}, and its job is ${endingOf(job)}.`;
  }
}

function isRecorded({ status, retry }, call, job) {
  if (status === "succeeded") return job.state === "completed" && job.result === "succeeded";
  return retry ? job.attempts[call.attempt - 1].outcome === "transient" : job.reason === "rejected";
}
