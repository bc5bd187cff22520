import type { Json } from "../../core/json.ts";
import { budgeted, spend, stepsIn } from "../expressions/budget.ts";
import type { Evaluated, Scope } from "../expressions/scope.ts";
import { quote } from "../expressions/syntax/quote.ts";
import { columnOf, rowOf } from "../rows/columns.ts";
import { passes } from "./compare.ts";
import { parseFilter } from "./parser.ts";
import type { Condition, Operand, Test } from "./tree.ts";

/** An OData `$filter` on an event's body. */
export interface RowFilter {
  /** As it was written, before any reference was filled in. */
  readonly text: string;
  /** Throws a problem if the body cannot be read, a value is of the wrong type, or an expression's budget is spent. */
  matches(scope: Scope): boolean;
}

/** Throws an `ExpressionError` for bad syntax, and for OData that is not supported. */
export function compileFilter(text: string): RowFilter {
  const condition = parseFilter(text);
  const evaluateAll = budgeted((scope) => holds(condition, (test) => passesIn(scope, test)));
  return { text: quote(text), matches: (scope) => evaluateAll(scope) === true };
}

export function holds(condition: Condition, isMet: (test: Test) => boolean): boolean {
  switch (condition.kind) {
    case "and":
      return condition.conditions.every((part) => holds(part, isMet));
    case "or":
      return condition.conditions.some((part) => holds(part, isMet));
    case "not":
      return !holds(condition.condition, isMet);
    case "test":
      return isMet(condition);
  }
}

function passesIn(scope: Scope, test: Test): boolean {
  const row = rowOf(scope);
  const [left, right] = [evaluate(test.left, row), evaluate(test.right, row)];
  if (left.value !== null && right.value !== null) spend(stepsIn(left.value) + stepsIn(right.value));
  const value = passes(test, left.value, right.value);
  scope.onCompare?.({ source: test.source, value, operands: [left, right] });
  return value;
}

function evaluate(operand: Operand, row: Json): Evaluated {
  const value = operand.kind === "column" ? (columnOf(row, operand.name) ?? null) : operand.value;
  return { source: operand.source, value };
}
