// A step's settings for concurrency, retries and timeouts.
import { type Json, writeJson } from "../../core/json.ts";
import type { Flow, Step } from "./model.ts";
import { containersOf, isForeach } from "./order.ts";
import { textAt, valueAt } from "./values.ts";

const DEFAULT_LOOP_CONCURRENCY = { "power-automate": 1, "logic-apps": 20 };

export function hasOption({ json }: Step, option: string): boolean {
  const options = textAt(json, "operationOptions")?.toLowerCase().split(",") ?? [];
  return options.some((one) => one.trim() === option.toLowerCase());
}

/** The whole number under these keys, written as a number or as text. Undefined for anything else. */
export function countAt(value: Json | undefined, ...keys: string[]): number | undefined {
  const found = valueAt(value, ...keys) ?? null;
  const text = typeof found === "string" ? found : writeJson(found);
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

/** How many passes of an Apply to each run at once, if its settings say so. */
export function configuredConcurrency(loop: Step): number | undefined {
  return hasOption(loop, "Sequential") ? 1 : countAt(loop.json, "runtimeConfiguration", "concurrency", "repetitions");
}

export function loopConcurrency(loop: Step, { origin }: Flow): number {
  return configuredConcurrency(loop) ?? DEFAULT_LOOP_CONCURRENCY[origin];
}

/**
 * The Apply to each around the step, if its passes run in parallel. Only the outermost counts: a nested Apply to each
 * always runs sequentially.
 */
export function parallelLoopAround(step: Step, flow: Flow): Step | undefined {
  const loop = containersOf(step).findLast(isForeach);
  return loop && loopConcurrency(loop, flow) > 1 ? loop : undefined;
}

export function runsOneAtATime({ triggers }: Flow): boolean {
  const runs = ({ json }: Step) => countAt(json, "runtimeConfiguration", "concurrency", "runs");
  return triggers.length === 1 && triggers.every((one) => hasOption(one, "SingleInstance") || runs(one) === 1);
}

/** Whether Power Automate or Logic Apps sends the step's call again after a timeout or a 5xx, as they do by default. */
export function isRetried(step: Step): boolean {
  return textAt(retryPolicyOf(step), "type")?.toLowerCase() !== "none";
}

export function retryPolicyOf({ inputs }: Step): Json | undefined {
  return valueAt(inputs, "retryPolicy") ?? valueAt(inputs, "subscribe", "retryPolicy");
}

export function isChunked({ json }: Step): boolean {
  return textAt(json, "runtimeConfiguration", "contentTransfer", "transferMode")?.toLowerCase() === "chunked";
}

export function timeoutOf({ json }: Step): string | undefined {
  return textAt(json, "limit", "timeout") || undefined;
}

/** Whether the step waits for a callback, as an approval does. */
export function awaitsCallback({ type }: Step): boolean {
  return type.endsWith("Webhook");
}
