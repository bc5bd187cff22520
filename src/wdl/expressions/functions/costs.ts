// What a call spends of its evaluation's budget. A function that is not named here pays for all that it reads and
// all that it gives, so a new one is bounded without a word. Work beyond that is spent where it is done.
import type { Json } from "../../../core/json.ts";
import { stepsIn } from "../budget.ts";

export interface FunctionCost {
  /** In steps, for the call itself. */
  call: number;
  /** In steps, for an argument or the result. */
  of(value: Json): number;
}

const BY_SIZE: FunctionCost = { call: 4, of: stepsIn };
const FLAT: FunctionCost = { call: 4, of: () => 0 };
const ARITHMETIC: FunctionCost = { call: 20, of: stepsIn };
/** Timestamps and formats are taken apart with patterns, a character at a time. */
const FORMATTING: FunctionCost = {
  call: 200,
  of: (value) => (typeof value === "string" ? 8 * value.length : stepsIn(value)),
};

/** These hand a value on, or look at a part of it and spend for that themselves. */
const SIZE_DOES_NOT_COUNT = new Set([
  ...["trigger", "triggers", "triggerOutputs", "triggerBody", "parameters", "variables", "appsetting"],
  ...["actions", "action", "outputs", "actionOutputs", "body", "actionBody", "item", "items"],
  ...["if", "coalesce", "length", "empty", "first", "last", "take", "skip", "equals", "contains", "intersection"],
]);

const OF_FAMILY: Record<string, FunctionCost> = { math: ARITHMETIC, dates: FORMATTING, formats: FORMATTING };

export function costOf(name: string, family: string): FunctionCost {
  return SIZE_DOES_NOT_COUNT.has(name) ? FLAT : (OF_FAMILY[family] ?? BY_SIZE);
}
