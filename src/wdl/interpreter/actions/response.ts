import { objectAt, valueAt } from "../../definitions/values.ts";
import type { Execution } from "../execution.ts";
import { integerAt } from "../options.ts";
import { type ActionOutcome, failed } from "../result.ts";

export function response(execution: Execution): ActionOutcome {
  const { run } = execution;
  const inputs = execution.takeInputs();
  const statusCode = integerAt(inputs, "statusCode") ?? 200;
  if (![2, 4, 5].includes(Math.floor(statusCode / 100))) {
    return failed("InvalidResponseStatusCode", "A response's status code must be 2xx, 4xx or 5xx.");
  }
  if (run.response) return failed("ActionResponseAlreadyDefined", "The caller has been answered already.");
  const outputs = { statusCode, headers: objectAt(inputs, "headers"), body: valueAt(inputs, "body") ?? null };
  run.respond(outputs);
  return { outputs };
}
