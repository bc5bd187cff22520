// Whether a guard stops the run that a write starts.
import { argumentsOf, literal } from "../../../wdl/definitions/conditions.ts";
import { nodesOf } from "../../../wdl/definitions/templates.ts";
import { ExpressionError } from "../../../wdl/expressions/error.ts";
import type { Expression } from "../../../wdl/expressions/syntax/tree.ts";
import { passes } from "../../../wdl/odata/compare.ts";
import type { Condition, Operand, Test } from "../../../wdl/odata/tree.ts";
import { aliasOf, type Echo, mayChange, rowFieldOf, valueAfter } from "./echo.ts";
import { isActor } from "./fields.ts";
import { calls, constantOf, readsRun, replacing } from "./reads.ts";

/** From the strongest. A guard is `blind` if it looks at nothing that the write changes. */
const VERDICTS = ["stops", "unsure", "blind", "passes"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Of guards that must all hold. */
export function strongest(verdicts: Verdict[]): Verdict {
  return VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? "passes";
}

export function judgeCondition(condition: Expression, echo: Echo, wanted = true): Verdict {
  const [inverse] = argumentsOf(condition, "not") ?? [];
  if (inverse) return judgeCondition(inverse, echo, !wanted);
  const all = argumentsOf(condition, "and");
  const verdicts = (all ?? argumentsOf(condition, "or"))?.map((part) => judgeCondition(part, echo, wanted));
  if (verdicts) return (all !== undefined) === wanted ? strongest(verdicts) : weakest(verdicts);

  const [left, right] = argumentsOf(condition, "equals") ?? [];
  const truth = constantOf(right);
  if (left && typeof truth === "boolean" && calls(left, /^(?:empty|equals|contains)$/i)) {
    return judgeCondition(left, echo, wanted === truth);
  }
  return judgeTest(
    replacing(condition, (part) => aliasOf(part, echo.flow)),
    echo,
    wanted,
  );
}

export function judgeFilter(filter: Condition, echo: Echo, wanted = true): Verdict {
  if (filter.kind === "not") return judgeFilter(filter.condition, echo, !wanted);
  if (filter.kind === "test") return judgeFilterTest(filter, echo, wanted);
  const verdicts = filter.conditions.map((part) => judgeFilter(part, echo, wanted));
  return (filter.kind === "and") === wanted ? strongest(verdicts) : weakest(verdicts);
}

function weakest(verdicts: Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "stops";
}

function decided(value: boolean, wanted: boolean): Verdict {
  return value === wanted ? "passes" : "stops";
}

function judgeTest(test: Expression, echo: Echo, wanted: boolean): Verdict {
  const fieldOf = (part: Expression) => rowFieldOf(part, echo.flow, echo.table);
  const fields = nodesOf(test).flatMap((part) => fieldOf(part) ?? []);
  if (fields.some(isActor)) return wanted ? "unsure" : "stops";

  const after = replacing(test, (part) => valueAfter(part, echo));
  const value = constantOf(after) ?? presumed(test, after) ?? eitherWay(after);
  if (typeof value === "boolean") return decided(value, wanted);
  const rest = replacing(test, (part) => (fieldOf(part) === undefined ? undefined : literal(null)));
  const readsMore = readsRun(rest) || calls(rest, /^trigger/i);
  return readsMore || fields.some((field) => mayChange(field, echo)) ? "unsure" : "blind";
}

/** A value that a flow works out and writes is taken to be filled in, and to come out the same in the next run. */
function presumed(test: Expression, after: Expression): boolean | undefined {
  const operands = argumentsOf(after, "equals") ?? argumentsOf(after, "empty") ?? [];
  const before = test.kind === "call" ? test.args : [];
  const written = operands.find((operand, index) => operand.source !== before[index]?.source);
  if (!written || constantOf(written) !== undefined) return undefined;
  const other = operands.find((operand) => operand !== written);
  if (!other || constantOf(other) === null || constantOf(other) === "") return false;
  return other.source === written.source && !calls(other, /^(?:utcNow|guid|rand)$/i) ? true : undefined;
}

/** A value that is written with `if()` settles a test that comes out the same for both of its arms. */
function eitherWay(test: Expression): boolean | undefined {
  const outcomeFor = (arm: number) => constantOf(replacing(test, (part) => argumentsOf(part, "if")?.[arm]));
  const choices = nodesOf(test).filter((part) => argumentsOf(part, "if"));
  const outcome = choices.length === 1 ? outcomeFor(1) : undefined;
  return typeof outcome === "boolean" && outcome === outcomeFor(2) ? outcome : undefined;
}

function judgeFilterTest(test: Test, echo: Echo, wanted: boolean): Verdict {
  const fields = [test.left, test.right].flatMap((one) => (one.kind === "column" ? one.name.toLowerCase() : []));
  if (fields.some(isActor)) return (test.name === "ne") === wanted ? "stops" : "unsure";
  if (!fields.some((field) => mayChange(field, echo))) return "blind";

  const written = (operand: Operand) =>
    operand.kind === "column" ? echo.values?.get(operand.name.toLowerCase()) : literal(operand.value);
  const [left, right] = [constantOf(written(test.left)), constantOf(written(test.right))];
  if (left === undefined && right === null && written(test.left)) return decided(test.name === "ne", wanted);
  if (left === undefined || right === undefined) return "unsure";
  try {
    return decided(passes(test, left, right), wanted);
  } catch (error) {
    if (error instanceof ExpressionError) return "unsure";
    throw error;
  }
}
