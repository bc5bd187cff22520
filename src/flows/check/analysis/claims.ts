// Which branches a flow takes for each status of a ledger claim, which the flow makes with Onceflow's "Claim an effect"
// action.

import { memoised } from "../../../core/collections.ts";
import { isJsonObject, type Json } from "../../../core/json.ts";
import { onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import { decidedAfter, readersOf, sourcesOf } from "../../../wdl/definitions/lineage.ts";
import type { Branch, Flow, Step } from "../../../wdl/definitions/model.ts";
import { stepAndNested } from "../../../wdl/definitions/order.ts";
import { NO_STEPS, overlap, type StepSet, setOf, stepsIn, unionOf } from "../../../wdl/definitions/step-sets.ts";
import { templatesIn, templatesOf } from "../../../wdl/definitions/templates.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";

/** The statuses of a ledger claim that mean that this run must not cause the effect. */
export const NOT_CLAIMED = ["done", "in-progress", "outcome-unknown"];
const CLAIM_STATUSES = ["claimed", ...NOT_CLAIMED];

/** The value of a condition. Undefined if the ledger claim's status alone does not decide the condition. */
type Truth = boolean | undefined;

export function isClaim(step: Step): boolean {
  return onceflowOperationOf(step) === "ClaimEffect";
}

/** The actions that a run reaches only if the `claim` action has returned the status `claimed`. */
export function guardedBy(claim: Step, flow: Flow): StepSet {
  const indirect = testsOf(claim, flow).filter((test) => testsStatusIndirectly(test, flow));
  const skippedUnlessClaimed = NOT_CLAIMED.reduce(
    (skipped, status) => skipped & skippedOn(claim, status, flow),
    ~NO_STEPS,
  );
  return unionOf([skippedUnlessClaimed, ...indirect.flatMap((test) => [actionsIn(test.branches), decidedAfter(test)])]);
}

/** The actions that a run does not reach when the `claim` action returns this status. */
export function skippedOn(claim: Step, status: string, flow: Flow): StepSet {
  const skippedBy = (test: Step) => {
    const taken = new Set(branchesTaken(test, status));
    const endsRun = [...taken].every(({ actions }) => actions.some(({ type }) => type === "Terminate"));
    const notTaken = actionsIn(test.branches.filter((branch) => !taken.has(branch)));
    return endsRun ? notTaken | (decidedAfter(test) & ~stepAndNested(test)) : notTaken;
  };
  return unionOf(testsOf(claim, flow).map(skippedBy));
}

/** The conditions and loops that use the output of the `claim` action. */
const testsOf = memoised((claim: Step, flow: Flow): Step[] =>
  [...stepsIn(readersOf(claim, flow), flow)].filter(({ type, branches }) => branches.length > 0 && type !== "Scope"),
);

function actionsIn(branches: Branch[]): StepSet {
  return unionOf(branches.flatMap(({ actions }) => actions.map(stepAndNested)));
}

/**
 * Whether the condition leaves comparing the ledger claim's status to an earlier action or a child flow, and tests only
 * their result. Such a condition cannot be evaluated here, so it is assumed to be a correct guard.
 */
function testsStatusIndirectly(test: Step, flow: Flow): boolean {
  const comparesStatus = CLAIM_STATUSES.some((status) => branchesTaken(test, status).length < test.branches.length);
  return !comparesStatus && overlap(sourcesOf(test, flow), stepsThatMayCompareStatus(flow));
}

const stepsThatMayCompareStatus = memoised(({ allActions }: Flow): StepSet => {
  const compares = (step: Step) => templatesOf(step).some(({ text }) => text.includes("'claimed'"));
  return setOf(allActions.filter((step) => compares(step) || step.type === "If" || step.type === "Workflow"));
});

function branchesTaken(test: Step, status: string): Branch[] {
  return branchesByStatus(test).get(status) ?? test.branches;
}

const branchesByStatus = memoised(
  (test: Step) => new Map(CLAIM_STATUSES.map((status) => [status, branchesFor(test, status)])),
);

function branchesFor({ type, json, branches }: Step, status: string): Branch[] {
  if (type === "Switch" && branches.some(({ value }) => CLAIM_STATUSES.some((one) => one === value))) {
    return [branches.find(({ value }) => value === status) ?? branches.slice(-1)].flat();
  }
  const truth = type === "If" ? truthOf(valueAt(json, "expression"), status) : undefined;
  return truth === undefined ? branches : branches.filter(({ kind }) => kind === (truth ? "then" : "else"));
}

function truthOf(condition: Json | undefined, status: string): Truth {
  if (!isJsonObject(condition)) return truthOfExpression(templatesIn(condition)[0]?.expressions[0], status);
  const [operator = "", written = []] = Object.entries(condition)[0] ?? [];
  const operands = [written].flat();
  const truths = operands.map((operand) => truthOf(operand, status));
  return applyOperator(operator, { operands, truths, status });
}

function truthOfExpression(expression: Expression | undefined, status: string): Truth {
  if (expression?.kind !== "call") return undefined;
  const operands = expression.args.map((argument) => (argument.kind === "literal" ? argument.value : null));
  const truths = expression.args.map((argument) => truthOfExpression(argument, status));
  return applyOperator(expression.name, { operands, truths, status });
}

function applyOperator(operator: string, given: { operands: Json[]; truths: Truth[]; status: string }): Truth {
  const { operands, truths, status } = given;
  const isUnknown = truths.includes(undefined);
  switch (operator.toLowerCase()) {
    case "and":
      return truths.includes(false) ? false : isUnknown ? undefined : true;
    case "or":
      return truths.includes(true) ? true : isUnknown ? undefined : false;
    case "not":
      return isUnknown ? undefined : !truths[0];
    case "equals":
      if (CLAIM_STATUSES.some((one) => operands.includes(one))) return operands.includes(status);
      // Power Automate's designer writes a boolean expression as `equals(expression, true)`.
      return operands[1] === true || operands[1] === "@true" ? truths[0] : undefined;
    default:
      return undefined;
  }
}
