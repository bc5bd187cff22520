import type { FunctionFamily } from "./call.ts";

export const logic: FunctionFamily = {
  "and(conditions…)": (call) => call.indexes.every((index) => call.boolean(index)),
  "or(conditions…)": (call) => call.indexes.some((index) => call.boolean(index)),
  "not(condition)": (call) => !call.boolean(0),
  "if(condition, whenTrue, whenFalse)": (call) => call.value(call.boolean(0) ? 1 : 2),
  "coalesce(values…)": (call) => call.values().find((value) => value !== null) ?? null,
};
