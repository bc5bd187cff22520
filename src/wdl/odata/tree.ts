import type { Json } from "../../core/json.ts";
import type { SourceSpan } from "../expressions/syntax/tree.ts";

export const OPERATORS = ["eq", "ne", "gt", "ge", "lt", "le"] as const;
export type FilterOperator = (typeof OPERATORS)[number];

export const FUNCTIONS = ["contains", "startswith", "endswith"] as const;
export type FilterFunction = (typeof FUNCTIONS)[number];

export type Condition = Test | { kind: "and" | "or"; conditions: Condition[] } | { kind: "not"; condition: Condition };

export interface Test extends SourceSpan {
  kind: "test";
  name: FilterOperator | FilterFunction;
  left: Operand;
  right: Operand;
}

export type Operand = FilterColumn | FilterLiteral;

export interface FilterColumn extends SourceSpan {
  kind: "column";
  name: string;
}

/** JSON has no GUIDs and no times, so the value of either is its text. */
export interface FilterLiteral extends SourceSpan {
  kind: "null" | "boolean" | "number" | "string" | "guid" | "time";
  value: Json;
}
