import type { Json } from "../../../core/json.ts";
import { areEqual, compare } from "../values/compare.ts";
import { describeType, toNumeric } from "../values/types.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

export const logic: FunctionFamily = {
  "and(conditions…)": (call) => call.indexes.every((index) => call.boolean(index)),
  "or(conditions…)": (call) => call.indexes.some((index) => call.boolean(index)),
  "not(condition)": (call) => !call.boolean(0),
  "if(condition, whenTrue, whenFalse)": (call) => call.value(call.boolean(0) ? 1 : 2),
  "coalesce(values…)": (call) => call.values().find((value) => value !== null) ?? null,
};

export const comparison: FunctionFamily = {
  "equals(left, right)": (call) => equals(call.value(0), call.value(1)),
  "strongEquals(first, others…)": strongEquals,
  "greater(left, right)": (call) => order(call) > 0,
  "greaterOrEquals(left, right)": (call) => order(call) >= 0,
  "less(left, right)": (call) => order(call) < 0,
  "lessOrEquals(left, right)": (call) => order(call) <= 0,
};

/** Microsoft documents `equals(true, 1)` as true. No other values are coerced. */
function equals(left: Json, right: Json): boolean {
  return areEqual(booleanAsNumber(left), booleanAsNumber(right));
}

function booleanAsNumber(value: Json): Json {
  return typeof value === "boolean" ? Number(value) : value;
}

function strongEquals(call: Invocation): boolean {
  const values = call.values();
  const [expected, ...kinds] = values.filter((value) => value !== null).map(describeKind);
  if (expected !== undefined && kinds.some((kind) => kind !== expected)) {
    const wrongIndex = values.findIndex((value) => value !== null && describeKind(value) !== expected);
    throw call.wrongType(wrongIndex, expected);
  }
  return values.every((value) => areEqual(value, call.value(0)));
}

function describeKind(value: Json): string {
  return toNumeric(value) === undefined ? describeType(value) : "a number";
}

function order(call: Invocation): number {
  return compare(call.value(0), call.value(1));
}
