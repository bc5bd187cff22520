// The date and time actions. Each is one of the language's functions.
import type { JsonObject } from "../../../core/json.ts";
import { objectAt, textAt, valueAt } from "../../definitions/values.ts";
import { compileInFlow } from "../../expressions/index.ts";
import { ticksAt } from "../../expressions/time/timestamp.ts";
import { property } from "../../expressions/values/properties.ts";
import type { Execution } from "../execution.ts";
import { ActionFailure, type ActionOutcome } from "../result.ts";

const INTERVAL = "int(parameters('interval')), parameters('timeUnit')";
const ZONES = "parameters('sourceTimeZone'), parameters('destinationTimeZone')";

const TIME_TEMPLATES: JsonObject = {
  CurrentTime: "@utcNow()",
  AddToTime: `@addToTime(parameters('baseTime'), ${INTERVAL})`,
  SubtractFromTime: `@subtractFromTime(parameters('baseTime'), ${INTERVAL})`,
  GetFutureTime: `@getFutureTime(${INTERVAL})`,
  GetPastTime: `@getPastTime(${INTERVAL})`,
  ConvertTimeZone: `@convertTimeZone(parameters('baseTime'), ${ZONES}, parameters('formatString'))`,
};

export function timeExpression(execution: Execution): ActionOutcome {
  const template = property(TIME_TEMPLATES, textAt(execution.step.json, "kind") ?? "");
  if (!template)
    throw new ActionFailure("BadRequest", `"kind" must be one of ${Object.keys(TIME_TEMPLATES).join(", ")}.`);
  const inputs = execution.takeInputs();
  const parameters = { ...objectAt(inputs), formatString: valueAt(inputs, "formatString") || "o" };
  const scope = { triggerOutputs: {}, parameters, now: () => ticksAt(execution.now()) };
  return { outputs: { body: compileInFlow(template).evaluate(scope) } };
}
