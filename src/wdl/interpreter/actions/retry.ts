import type { Json } from "../../../core/json.ts";
import { retryPolicyOf } from "../../definitions/behaviour.ts";
import type { FlowOrigin } from "../../definitions/model.ts";
import { textAt, valueAt } from "../../definitions/values.ts";
import { toText } from "../../expressions/index.ts";
import type { Execution } from "../execution.ts";
import { durationAt, integerAt } from "../options.ts";
import type { Answer } from "../world.ts";

/** All times are in milliseconds. */
interface RetryPolicy {
  count: number;
  interval: number;
  minimum: number;
  maximum: number;
  isFixed?: boolean;
}

const MAX_RETRIES = 90;

/** Power Automate's is that of its Medium and High profiles, which every premium licence has. */
const DEFAULTS: Record<FlowOrigin, RetryPolicy> = {
  "power-automate": { count: 12, interval: 7_000, minimum: 5_000, maximum: 3_600_000 },
  "logic-apps": { count: 4, interval: 7_500, minimum: 5_000, maximum: 45_000 },
};

/** Sends until the answer is final, or the action's retry policy is spent. */
export async function withRetries(
  execution: Execution,
  signal: AbortSignal,
  send: () => Promise<Answer>,
): Promise<Answer> {
  const policy = policyOf(execution.evaluate(retryPolicyOf(execution.step)), execution.flow.origin);
  for (let retry = 1; ; retry++) {
    const answer = await send();
    if (retry > policy.count || !isRetried(answer)) return answer;
    const delay = retryAfterOf(answer) ?? delayBefore(retry, policy, execution.random());
    await execution.sleepUntil(execution.now() + delay, signal);
  }
}

/** In milliseconds. */
export function retryAfterOf(answer: Answer): number | undefined {
  const seconds = answer.kind === "reply" ? toText(valueAt(answer.headers, "Retry-After") ?? null) : "";
  return /^\d{1,9}$/.test(seconds) ? Number(seconds) * 1000 : undefined;
}

function isRetried(answer: Answer): boolean {
  if (answer.isFinal) return false;
  return answer.kind === "no-reply" || answer.statusCode >= 500 || [408, 429].includes(answer.statusCode);
}

function policyOf(written: Json, origin: FlowOrigin): RetryPolicy {
  const type = textAt(written, "type")?.toLowerCase();
  const usual = DEFAULTS[origin];
  if (type === "none") return { ...usual, count: 0 };
  if (type !== "fixed" && type !== "exponential") return usual;
  return {
    count: Math.min(integerAt(written, "count") ?? usual.count, MAX_RETRIES),
    interval: durationAt(written, "interval") ?? usual.interval,
    minimum: durationAt(written, "minimumInterval") ?? 5_000,
    maximum: durationAt(written, "maximumInterval") ?? 86_400_000,
    isFixed: type === "fixed",
  };
}

function delayBefore(retry: number, { interval, minimum, maximum, isFixed }: RetryPolicy, draw: number): number {
  if (isFixed) return interval;
  const within = (delay: number) => Math.min(Math.max(delay, minimum), maximum);
  const shortest = within(retry === 1 ? 0 : interval * 2 ** (retry - 2));
  const longest = within(interval * 2 ** (retry - 1));
  return Math.round(shortest + draw * (longest - shortest));
}
