// What all actions that call out share: retries, the 202 pattern, a timeout, and how an answer ends the action.
import type { JsonObject } from "../../../core/json.ts";
import { hasOption } from "../../definitions/behaviour.ts";
import { textAt, valueAt } from "../../definitions/values.ts";
import type { Execution } from "../execution.ts";
import { durationAt } from "../options.ts";
import { type ActionOutcome, failed } from "../result.ts";
import { type Answer, type Call, isSuccess } from "../world.ts";
import { retryAfterOf, withRetries } from "./retry.ts";
import { statusName } from "./status-words.ts";

const POLL_INTERVAL_MS = 20_000;
const MIN_POLL_INTERVAL_MS = 1_000;

const TIMED_OUT: ActionOutcome = {
  ...failed("ActionTimedOut", "The action did not end within its timeout."),
  status: "TimedOut",
};

export async function withTimeout(
  execution: Execution,
  work: (signal: AbortSignal) => Promise<Answer>,
): Promise<ActionOutcome> {
  const { step, run } = execution;
  const timeout = durationAt(execution.evaluate(valueAt(step.json, "limit")), "timeout");
  if (timeout === undefined) return outcomeOfAnswer(await work(run.signal));

  const wanted = new AbortController();
  const giveUp = () => wanted.abort();
  run.signal.addEventListener("abort", giveUp);
  try {
    const expiry = execution.sleepUntil(execution.now() + timeout, wanted.signal);
    return await Promise.race([work(wanted.signal).then(outcomeOfAnswer), expiry.then(() => TIMED_OUT)]);
  } finally {
    run.signal.removeEventListener("abort", giveUp);
    giveUp();
  }
}

/** Makes the call under the retry policy, and follows a 202 to its final answer. */
export async function exchange(
  execution: Execution,
  kind: Call["kind"],
  inputs: JsonObject,
  signal: AbortSignal,
): Promise<Answer> {
  let answer = await withRetries(execution, signal, () => execution.call(kind, inputs, signal));
  if (hasOption(execution.step, "DisableAsyncPattern")) return answer;
  let uri: string | undefined;
  while (answer.kind === "reply" && answer.statusCode === 202) {
    const location = textAt(answer.headers, "Location");
    if (location) uri = resolved(location, uri ?? textAt(inputs, "uri"));
    if (uri === undefined) break;
    const referrer = valueAt(inputs, "uri") ?? null;
    const poll = { method: "GET", uri, referrer, authentication: valueAt(inputs, "authentication") ?? null };
    const pause = Math.max(retryAfterOf(answer) ?? POLL_INTERVAL_MS, MIN_POLL_INTERVAL_MS);
    await execution.sleepUntil(execution.now() + pause, signal);
    answer = await withRetries(execution, signal, () => execution.call("poll", poll, signal));
  }
  return answer;
}

function resolved(location: string, base: string | undefined): string {
  return !URL.canParse(location) && URL.canParse(location, base) ? new URL(location, base).href : location;
}

function outcomeOfAnswer(answer: Answer): ActionOutcome {
  if (answer.kind === "no-reply") return failed("ConnectionFailed", answer.message);
  const { statusCode, headers, body, isMadeUp } = answer;
  const code = statusName(statusCode);
  const ending = isSuccess(answer) ? { code } : failed(code, `The answer had the status ${statusCode}.`);
  return { ...ending, outputs: { ...answer.beside, statusCode, headers, body }, isMadeUp };
}
