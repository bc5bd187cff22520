import type { Json } from "../../../core/json.ts";
import { listAt, textAt, valueAt } from "../../definitions/values.ts";
import { toText } from "../../expressions/index.ts";
import { checkTextLength } from "../../expressions/limits.ts";
import { fromNumeric, toNumeric } from "../../expressions/values/types.ts";
import type { Execution } from "../execution.ts";
import type { ActionOutcome } from "../result.ts";
import type { RunVariable } from "../variables.ts";
import { wrongType } from "./inputs.ts";

export function initialize(execution: Execution): ActionOutcome {
  for (const one of listAt(execution.takeInputs(), "variables")) {
    execution.run.variables.declare(textAt(one, "name") ?? "", textAt(one, "type") ?? "", valueAt(one, "value"));
  }
  return {};
}

export function set(execution: Execution): ActionOutcome {
  const { variable, value = null } = read(execution);
  return assign(variable, value);
}

export function increment(execution: Execution): ActionOutcome {
  return addSigned(execution, 1);
}

export function decrement(execution: Execution): ActionOutcome {
  return addSigned(execution, -1);
}

export function appendToArray(execution: Execution): ActionOutcome {
  const { variable, value = null } = read(execution, "array");
  if (value === null || Array.isArray(value)) throw wrongType("value", value, "a string, number, boolean or object");
  variable.append(value, execution.run.family.usage.sizes);
  return {};
}

export function appendToString(execution: Execution): ActionOutcome {
  const { variable, value = null } = read(execution, "string");
  const [text, more] = [toText(variable.value), toText(value)];
  // `+` is used because `joinTexts` would copy the whole text, which makes appending in a loop quadratic.
  checkTextLength(text.length + more.length);
  variable.set(text + more);
  return {};
}

function addSigned(execution: Execution, sign: 1 | -1): ActionOutcome {
  const { variable, value = 1 } = read(execution, "integer", "float");
  const [start, step] = [toNumeric(variable.value) ?? 0n, toNumeric(value)];
  if (step === undefined) throw wrongType("value", value, "a number");
  const areWhole = typeof start === "bigint" && typeof step === "bigint";
  return assign(variable, fromNumeric(areWhole ? start + BigInt(sign) * step : Number(start) + sign * Number(step)));
}

function read(
  execution: Execution,
  ...types: RunVariable["type"][]
): { variable: RunVariable; value: Json | undefined } {
  const inputs = execution.takeInputs();
  const variable = execution.run.variables.named(textAt(inputs, "name") ?? "", ...types);
  return { variable, value: valueAt(inputs, "value") };
}

function assign(variable: RunVariable, value: Json): ActionOutcome {
  variable.set(value);
  return { outputs: { body: { name: variable.name, value } } };
}
