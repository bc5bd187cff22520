import { ExpressionError } from "../expressions/error.ts";
import { CURLY_QUOTE } from "../expressions/syntax/syntax-error.ts";

const USE_WHEN = "Write that part as a when condition.";

/** Good OData that Onceflow lacks, known by the text at which the parser stopped. */
const UNSUPPORTED: [pattern: RegExp, feature: string, mend: string][] = [
  [/^in\b/i, "the operator in", "Join eq comparisons with or."],
  [/^(has|add|sub|mul|div|divby|mod)\b/i, "the operator $1", USE_WHEN],
  [/^@\w+\b(?!\()/, "parameter aliases", "Write the value itself."],
  [/^\$(it|root|this|count)\b/i, "$$$1", USE_WHEN],
  [/^\/\$count\b/i, "$$count", USE_WHEN],
];

/** Habits from other languages. */
const COMMON_MISTAKES: [pattern: RegExp, mend: string][] = [
  [CURLY_QUOTE, "Retype the curly quotes as straight ones (')."],
  [/^"/, "Put strings in single quotes."],
  [/^[=!<>]/, "Compare with eq, ne, gt, ge, lt or le."],
  [/^[&|]/, "Join conditions with and or with or."],
  [/^@/, "A filter is OData, with no expressions in it. Put those under when."],
  [/^\$filter\b/i, "Leave out $filter=."],
];

/** Explains why the filter cannot go on at `position`. What stands there is not quoted: it may be a secret. */
export function syntaxError(filter: string, position: number, expected: string): ExpressionError {
  const rest = filter.slice(position);
  for (const [pattern, feature, mend] of UNSUPPORTED) {
    const [found] = pattern.exec(rest) ?? [];
    if (found) return notSupported(position, found.replace(pattern, feature), mend);
  }
  const mend = COMMON_MISTAKES.find(([pattern]) => pattern.test(rest))?.[1] ?? "Write a filter such as statecode eq 0.";
  const problem = `Expected ${expected}${rest === "" ? ", but the filter ends" : ""}.`;
  return new ExpressionError(position, { code: "syntax", problem, mend });
}

export function notSupported(position: number, feature: string, mend = USE_WHEN): ExpressionError {
  const problem = `Onceflow does not support ${feature} in a filter.`;
  return new ExpressionError(position, { code: "not-supported", problem, mend });
}

export function tooLarge(position: number, problem: string): ExpressionError {
  return new ExpressionError(position, { code: "too-large", problem, mend: "Simplify it." });
}
