// `concat(id, ':', version)` turns a missing version into "", which gives every version of a record one key and drops
// all but the first as duplicates. So keys are evaluated strictly: a null may be tested or replaced, but not used.
import { ExpressionError } from "./error.ts";
import { excerpt } from "./syntax/quote.ts";
import type { SourceSpan } from "./syntax/tree.ts";

const CONNECTIVES = new Set(["and", "or", "not"]);
const COMPARISONS = new Set([
  "equals",
  "strongEquals",
  "greater",
  "greaterOrEquals",
  "less",
  "lessOrEquals",
  "empty",
  "contains",
  "startsWith",
  "endsWith",
  "isInt",
  "isFloat",
]);

/** Functions that answer yes or no. Nothing of their arguments reaches the key, so those are evaluated as usual. */
export function isGuard(functionName: string): boolean {
  return CONNECTIVES.has(functionName) || isComparison(functionName);
}

export function isComparison(functionName: string): boolean {
  return COMPARISONS.has(functionName);
}

export function nullKeyPart(
  { start, source }: SourceSpan,
  finding: "is null" | "holds a null" = "is null",
): ExpressionError {
  return new ExpressionError(start, {
    code: "null-key-part",
    problem: `${excerpt(source)} ${finding}, so different events could get the same key.`,
    mend: "Check the name against the event. If the value may be absent, give it a default with coalesce().",
  });
}
