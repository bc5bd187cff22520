// Evaluates a `$filter` on simulated rows. The rows have no schema, so values of different types are compared as text.
import type { Json, JsonObject } from "../../../core/json.ts";
import { ExpressionError } from "../../../wdl/expressions/error.ts";
import { holds, passes } from "../../../wdl/odata/filter.ts";
import { type FilterCondition, type FilterOperand, type FilterTest, parseFilter } from "../../../wdl/odata/parser.ts";
import { columnOf } from "../../../wdl/rows/columns.ts";
import { comparable, nested, unwrapped } from "./values.ts";

export interface SimulatedFilter {
  matches(values: JsonObject): boolean;
  columns: string[];
  /** The values that every matching row must have, from the filter's `eq` tests. */
  requiredValues: JsonObject;
}

export const ANY_ROW: SimulatedFilter = { matches: () => true, columns: [], requiredValues: {} };

/**
 * Matches unquoted made-up text, as in `ID eq sample-id`, where the flow expects a number or a GUID. The drill quotes
 * it, since the filter would have been valid with real data.
 */
const UNQUOTED_SAMPLE = /(?<=\s(?:eq|ne|[gl][te])\s{1,9})sample-\w*/gi;

/** Gives `unsupported` for valid OData that the drill cannot evaluate. */
export function readFilter(text: string): SimulatedFilter | "invalid" | "unsupported" {
  if (text.trim() === "") return ANY_ROW;
  try {
    const condition = parseFilter(toODataV4(text).replace(UNQUOTED_SAMPLE, "'$&'"));
    return {
      matches: (values) =>
        holds(condition, (test) => compares(test, valueFor(test.left, values), valueFor(test.right, values))),
      columns: columnsIn(condition),
      requiredValues: nested(Object.fromEntries(requiredValuesOf(condition))),
    };
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return error.code === "syntax" ? "invalid" : "unsupported";
  }
}

/** Rewrites the older OData that SharePoint uses as version 4. */
function toODataV4(text: string): string {
  return text
    .replace(/\bsubstringof\(\s*('(?:[^']|'')*')\s*,\s*([\w/]+)\s*\)/gi, "contains($2,$1)")
    .replace(/\b(?:datetime|guid)'([\w:.+-]+)'/gi, "$1");
}

function valueFor(operand: FilterOperand, values: JsonObject): Json {
  return operand.kind === "column" ? unwrapped(columnOf(values, operand.name)) : operand.value;
}

function compares(test: FilterTest, left: Json, right: Json): boolean {
  try {
    return passes(test, left, right);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const column = { ...test.left, kind: "column", name: "" } as const;
    return passes({ ...test, left: column, right: column }, asText(left), asText(right));
  }
}

/** SharePoint compares a Yes/No column with 1 and 0. */
function asText(value: Json): string {
  return comparable(value)
    .replace(/^true$/, "1")
    .replace(/^false$/, "0");
}

function columnsIn(condition: FilterCondition): string[] {
  if (condition.kind === "not") return columnsIn(condition.condition);
  if (condition.kind !== "test") return condition.conditions.flatMap(columnsIn);
  return [condition.left, condition.right].flatMap((operand) => (operand.kind === "column" ? operand.name : []));
}

function requiredValuesOf(condition: FilterCondition): [string, Json][] {
  if (condition.kind === "and") return condition.conditions.flatMap(requiredValuesOf);
  if (condition.kind !== "test" || condition.name !== "eq") return [];
  const { left, right } = condition;
  return left.kind === "column" && right.kind !== "column" ? [[left.name, right.value]] : [];
}
