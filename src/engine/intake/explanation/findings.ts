import { type Json, writeJson } from "../../../core/json.ts";
import { type Comparison, type Evaluated, typeName } from "../../../wdl/expressions/index.ts";

/** `source` stands for the contract and the event's fields. The others are named as their settings are. */
export const GATES = [
  "source",
  "ignoreActors",
  "when",
  "filter",
  "key",
  "priority",
  "subject",
  "dropStale",
  "changed",
  "loop",
  "debounce",
  "ordered",
] as const;

export const VERDICTS = ["pass", "filtered", "duplicate", "invalid", "loop", "conflict"] as const;

/** What one gate made of an event. */
export interface GateExplanation {
  gate: (typeof GATES)[number];
  verdict: (typeof VERDICTS)[number];
  detail: string;
  comparisons: ShownComparison[];
}

export interface ShownComparison {
  test: string;
  holds: boolean;
  values: ShownValue[];
}

export interface ShownValue {
  name: string;
  type: string;
  /** As text, so that no reader rounds a number. */
  value: string;
}

const MAX_SHOWN_LENGTH = 200;

export function showComparison({ source, value, operands }: Comparison): ShownComparison {
  return { test: source, holds: value === true, values: operands.map(showOperand) };
}

export function showValue(name: string, value: Json): ShownValue {
  const text = writeJson(value);
  const shown = text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}…` : text;
  return { name, type: typeName(value), value: shown };
}

/** What a `${NAME}` filled in may be a secret, and so may anything that is made from it. */
function showOperand({ source, value }: Evaluated): ShownValue {
  return source.includes("${") ? { name: source, type: typeName(value), value: "(hidden)" } : showValue(source, value);
}
