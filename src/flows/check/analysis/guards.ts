// A guard is a condition that must hold for a run to start, or to reach an action. This file finds a flow's guards, and
// judges whether a guard stops the run that a write to a row triggers, by putting the written values into the guard.
import { memoised } from "../../../core/collections.ts";
import { accessOf, type ConnectorTable, columnNamed, isSameTable } from "../../../wdl/connectors/tables.ts";
import { conditionsOf, type TableWatch } from "../../../wdl/connectors/triggers.ts";
import { parameterNamed } from "../../../wdl/definitions/flow.ts";
import type { Branch, Flow, Step } from "../../../wdl/definitions/model.ts";
import { containersOf, endedBefore } from "../../../wdl/definitions/order.ts";
import { isStatic } from "../../../wdl/definitions/static-text.ts";
import { setOf, stepsIn } from "../../../wdl/definitions/step-sets.ts";
import {
  argumentsOf,
  call,
  conditionOf,
  expressionOf,
  literal,
  literalText,
  negated,
  nodesOf,
} from "../../../wdl/definitions/templates.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import { variableNamed } from "../../../wdl/definitions/variables.ts";
import { ExpressionError } from "../../../wdl/expressions/error.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";
import { passes } from "../../../wdl/odata/filter.ts";
import { type FilterCondition, type FilterOperand, type FilterTest, parseFilter } from "../../../wdl/odata/parser.ts";
import {
  callsFunction,
  constantOf,
  fieldMeantBy,
  isActor,
  outputReadOf,
  readsRun,
  replaceParts,
} from "./expressions.ts";

/**
 * What a guard does to the run that a write triggers, strongest first.
 * - `stops`: the guard is false after the write.
 * - `unsure`: only a run can tell.
 * - `blind`: the guard reads nothing that the write changes, so it gives the same answer as before the write.
 * - `passes`: the guard is true after the write.
 */
const VERDICTS = ["stops", "unsure", "blind", "passes"] as const;
export type GuardVerdict = (typeof VERDICTS)[number];

/** The columns that Dataverse or SharePoint changes on every write. */
const SYSTEM_COLUMNS = /^(?:modified(?:on)?|\{?versionnumber\}?)$/;
const STATE_COLUMNS = ["statecode", "statuscode"];

/** A write to a row, as seen by `flow`, which the write triggers. */
export interface ObservedWrite {
  flow: Flow;
  table: ConnectorTable;
  change: "create" | "update";
  /**
   * The written values, by column (or a path such as `status/value`) in lower case. Undefined if the columns are known
   * only at run time.
   */
  values: Map<string, Expression> | undefined;
}

export function triggerGuards(trigger: Step): Expression[] {
  return conditionsOf(trigger).flatMap((condition) => conditionOf(condition) ?? []);
}

/** The trigger's row filter. Undefined if there is none, or if it holds an expression or cannot be parsed. */
export function rowFilterOf({ rowFilter }: TableWatch): FilterCondition | undefined {
  try {
    return rowFilter && isStatic(rowFilter) ? parseFilter(rowFilter) : undefined;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/**
 * What must hold for a run to reach the step: the condition of each branch around it, and the negated condition of each
 * earlier branch that has a Terminate action.
 */
export function guardsBefore(step: Step, flow: Flow): Expression[] {
  const around = [step, ...containersOf(step)].flatMap(({ within }) => (within && entryConditionOf(within)) ?? []);
  const exits = Array.from(
    stepsIn(endedBefore(step) & terminatesIn(flow), flow),
    ({ within }) => within && entryConditionOf(within),
  );
  return [...around, ...exits.filter((entry) => entry !== undefined).map(cachedNegation)];
}

const terminatesIn = memoised(({ allActions }: Flow) => setOf(allActions.filter(({ type }) => type === "Terminate")));

const cachedNegation = memoised(negated);

/** What must hold for the branch to be taken. Undefined for the body of a loop or scope. */
export const entryConditionOf = memoised(({ owner, kind, value }: Branch): Expression | undefined => {
  const written = valueAt(owner.json, "expression");
  if (owner.type === "If") {
    const condition = conditionOf(written);
    return condition && (kind === "then" ? condition : negated(condition));
  }
  const subject = owner.type === "Switch" ? expressionOf(written) : undefined;
  if (!subject) return undefined;
  if (kind === "case") return call("equals", subject, literal(value ?? null));
  const cases = owner.branches.flatMap((branch) => (branch.kind === "case" && entryConditionOf(branch)) || []);
  return negated(call("or", ...cases));
});

/** The verdict of several guards that must all hold. */
export function strongest(verdicts: GuardVerdict[]): GuardVerdict {
  return VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? "passes";
}

/** `neededResult` is what the condition must give for the run to go on. Each enclosing `not` flips it. */
export function judgeCondition(condition: Expression, write: ObservedWrite, neededResult = true): GuardVerdict {
  const [inverse] = argumentsOf(condition, "not") ?? [];
  if (inverse) return judgeCondition(inverse, write, !neededResult);
  const all = argumentsOf(condition, "and");
  const verdicts = (all ?? argumentsOf(condition, "or"))?.map((part) => judgeCondition(part, write, neededResult));
  if (verdicts) return (all !== undefined) === neededResult ? strongest(verdicts) : weakest(verdicts);

  const [left, right] = argumentsOf(condition, "equals") ?? [];
  const truth = constantOf(right);
  if (left && typeof truth === "boolean" && callsFunction(left, /^(?:empty|equals|contains)$/i)) {
    return judgeCondition(left, write, neededResult === truth);
  }
  return judgeTest(
    replaceParts(condition, (part) => resolveAlias(part, write.flow)),
    write,
    neededResult,
  );
}

export function judgeFilter(filter: FilterCondition, write: ObservedWrite, neededResult = true): GuardVerdict {
  if (filter.kind === "not") return judgeFilter(filter.condition, write, !neededResult);
  if (filter.kind === "test") return judgeFilterTest(filter, write, neededResult);
  const verdicts = filter.conditions.map((part) => judgeFilter(part, write, neededResult));
  return (filter.kind === "and") === neededResult ? strongest(verdicts) : weakest(verdicts);
}

function weakest(verdicts: GuardVerdict[]): GuardVerdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "stops";
}

function verdictFor(value: boolean, neededResult: boolean): GuardVerdict {
  return value === neededResult ? "passes" : "stops";
}

function judgeTest(test: Expression, write: ObservedWrite, neededResult: boolean): GuardVerdict {
  const fieldOf = (part: Expression) => rowFieldOf(part, write.flow, write.table);
  const fields = nodesOf(test).flatMap((part) => fieldOf(part) ?? []);
  if (fields.some(isActor)) return neededResult ? "unsure" : "stops";

  const afterWrite = replaceParts(test, (part) => valueAfter(part, write));
  const value = constantOf(afterWrite) ?? presumedOutcome(test, afterWrite) ?? outcomeOfBothArms(afterWrite);
  if (typeof value === "boolean") return verdictFor(value, neededResult);
  const withoutRowFields = replaceParts(test, (part) => (fieldOf(part) === undefined ? undefined : literal(null)));
  const readsBeyondRow = readsRun(withoutRowFields) || callsFunction(withoutRowFields, /^trigger/i);
  return readsBeyondRow || fields.some((field) => mayChange(field, write)) ? "unsure" : "blind";
}

/**
 * The outcome of an `equals` or `empty` test of a written value that only a run can compute. The value is assumed not
 * to be empty, and to be the same in the next run. `afterWrite` is `test` with the written values put in.
 */
function presumedOutcome(test: Expression, afterWrite: Expression): boolean | undefined {
  const operands = argumentsOf(afterWrite, "equals") ?? argumentsOf(afterWrite, "empty") ?? [];
  const before = test.kind === "call" ? test.args : [];
  const written = operands.find((operand, index) => operand.source !== before[index]?.source);
  if (!written || constantOf(written) !== undefined) return undefined;
  const other = operands.find((operand) => operand !== written);
  if (!other || constantOf(other) === null || constantOf(other) === "") return false;
  return other.source === written.source && !callsFunction(other, /^(?:utcNow|guid|rand)$/i) ? true : undefined;
}

/** Decides a test of a value that is written with `if()`, if both arms of the `if()` give the same outcome. */
function outcomeOfBothArms(test: Expression): boolean | undefined {
  const outcomeFor = (arm: number) => constantOf(replaceParts(test, (part) => argumentsOf(part, "if")?.[arm]));
  const choices = nodesOf(test).filter((part) => argumentsOf(part, "if"));
  const outcome = choices.length === 1 ? outcomeFor(1) : undefined;
  return typeof outcome === "boolean" && outcome === outcomeFor(2) ? outcome : undefined;
}

function judgeFilterTest(test: FilterTest, write: ObservedWrite, neededResult: boolean): GuardVerdict {
  const fields = [test.left, test.right].flatMap((one) => (one.kind === "column" ? one.name.toLowerCase() : []));
  if (fields.some(isActor)) return (test.name === "ne") === neededResult ? "stops" : "unsure";
  if (!fields.some((field) => mayChange(field, write))) return "blind";

  const written = (operand: FilterOperand) =>
    operand.kind === "column" ? write.values?.get(operand.name.toLowerCase()) : literal(operand.value);
  const [left, right] = [constantOf(written(test.left)), constantOf(written(test.right))];
  if (left === undefined && right === null && written(test.left)) return verdictFor(test.name === "ne", neededResult);
  if (left === undefined || right === undefined) return "unsure";
  try {
    return verdictFor(passes(test, left, right), neededResult);
  } catch (error) {
    if (error instanceof ExpressionError) return "unsure";
    throw error;
  }
}

/**
 * The field that the expression reads from the trigger's body, or from an action that gets a row of `table`. In lower
 * case.
 */
export function rowFieldOf(expression: Expression | undefined, flow: Flow, table: ConnectorTable): string | undefined {
  const read = outputReadOf(expression && (resolveAlias(expression, flow) ?? expression));
  if (read?.action === undefined) return read?.field?.toLowerCase();
  const action = flow.action(read.action);
  const access = action && accessOf(action, flow);
  return access?.verb === "get" && isSameTable(access.table, table) ? read.field?.toLowerCase() : undefined;
}

/** The value that a part of a guard has after the write. Undefined if the value is not known. */
function valueAfter(part: Expression, write: ObservedWrite): Expression | undefined {
  const read = outputReadOf(part);
  if (read && fieldMeantBy(read, write.table.connector)) return literal(null);
  const changed = /^ColumnHasChanged\/(.+)/i.exec(read?.field ?? "")?.[1]?.toLowerCase();
  // Writing the same constant again changes nothing, so SharePoint's ColumnHasChanged can stay true only if the written
  // value is computed.
  if (changed) return mayGetComputedValue(changed, write) ? undefined : literal(false);
  const field = rowFieldOf(part, write.flow, write.table);
  if (field === "sdkmessage") return literal(write.change === "create" ? "Create" : "Update");
  return field === undefined ? undefined : write.values?.get(field);
}

function mayChange(field: string, { values }: ObservedWrite): boolean {
  if (!values || SYSTEM_COLUMNS.test(field)) return true;
  // Dataverse changes `statecode` and `statuscode` together.
  if (STATE_COLUMNS.includes(field)) return STATE_COLUMNS.some((column) => values.has(column));
  const column = columnNamed(field);
  return [...values.keys()].some((path) => path.includes(column) && columnNamed(path) === column);
}

/** If `part` reads a Compose, a parameter or a variable that never changes, the expression which gives that value. */
export function resolveAlias(part: Expression, flow: Flow): Expression | undefined {
  const nameIn = (kind: string) => literalText(argumentsOf(part, kind)?.[0]);
  const [action, variable, parameter] = [nameIn("outputs"), nameIn("variables"), nameIn("parameters")];
  if (parameter) return expressionOf(parameterNamed(flow)(parameter)?.value || undefined);
  if (action) return flow.action(action)?.type === "Compose" ? expressionOf(flow.action(action)?.inputs) : undefined;
  const declared = variable ? variableNamed(flow)(variable) : undefined;
  return declared?.writers.length === 0 ? expressionOf(declared.value) : undefined;
}

function mayGetComputedValue(column: string, { values }: ObservedWrite): boolean {
  return (
    !values || [...values].some(([path, value]) => columnNamed(path) === column && constantOf(value) === undefined)
  );
}
