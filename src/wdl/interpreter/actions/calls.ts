import { isJsonObject } from "../../../core/json.ts";
import { objectAt, valueAt } from "../../definitions/values.ts";
import type { Execution } from "../execution.ts";
import type { ActionOutcome } from "../result.ts";
import { isSuccess } from "../world.ts";
import { exchange, withTimeout } from "./exchange.ts";
import { asObject } from "./inputs.ts";
import { withRetries } from "./retry.ts";

export function http(execution: Execution): Promise<ActionOutcome> {
  const inputs = asObject(execution.takeInputs(), "inputs");
  return withTimeout(execution, (signal) => exchange(execution, "http", inputs, signal));
}

/** The connection and its credential are the world's to find, so their templates are not evaluated. */
export function connector(execution: Execution): Promise<ActionOutcome> {
  const parameters = objectAt(execution.takeInputs(execution.step.operation?.parameters));
  execution.inputs = { parameters };
  return withTimeout(execution, (signal) => exchange(execution, "connector", parameters, signal));
}

export function foreign(execution: Execution): Promise<ActionOutcome> {
  const value = execution.takeInputs();
  const inputs = isJsonObject(value) ? value : { value };
  return withTimeout(execution, (signal) => exchange(execution, "foreign", inputs, signal));
}

export async function httpWebhook(execution: Execution): Promise<ActionOutcome> {
  const { step, run } = execution;
  const subscribe = asObject(execution.takeInputs(valueAt(step.inputs, "subscribe") ?? null), "subscribe");
  execution.inputs = { subscribe };
  let isSubscribed = false;
  try {
    return await withTimeout(execution, async (signal) => {
      const answer = await withRetries(execution, signal, () => execution.call("http", subscribe, signal));
      isSubscribed = isSuccess(answer);
      return isSubscribed ? execution.call("callback", {}, signal) : answer;
    });
  } finally {
    const unsubscribe = isSubscribed ? objectAt(execution.evaluate(valueAt(step.inputs, "unsubscribe"))) : {};
    // It is sent also when the run has been cancelled.
    if (valueAt(unsubscribe, "uri")) await execution.call("http", unsubscribe, run.family.halt.signal);
  }
}
