// Which branches a flow takes for each status that the connector's "Claim an effect" action can answer.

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

/** The statuses that mean that this run has not won the claim. */
export const NOT_CLAIMED = ["done", "in-progress", "outcome-unknown"];
const ANSWERS = ["claimed", ...NOT_CLAIMED];

/** The value of a condition. Undefined if the claim's status alone does not decide the condition. */
type Truth = boolean | undefined;

export function isClaim(step: Step): boolean {
  return onceflowOperationOf(step) === "ClaimEffect";
}

/** The actions that a run does not reach unless it has won the claim. */
export function guardedBy(claim: Step, flow: Flow): StepSet {
  const indirect = testsOf(claim, flow).filter((test) => isIndirect(test, flow));
  const skippedOnAll = NOT_CLAIMED.reduce((skipped, answer) => skipped & skippedOn(claim, answer, flow), ~NO_STEPS);
  return unionOf([skippedOnAll, ...indirect.flatMap((test) => [inside(test.branches), decidedAfter(test)])]);
}

/** The actions that a run does not reach when the claim gives this answer. */
export function skippedOn(claim: Step, answer: string, flow: Flow): StepSet {
  const skippedBy = (test: Step) => {
    const taken = new Set(branchesTaken(test, answer));
    const endsRun = [...taken].every(({ actions }) => actions.some(({ type }) => type === "Terminate"));
    const notTaken = inside(test.branches.filter((branch) => !taken.has(branch)));
    return endsRun ? notTaken | (decidedAfter(test) & ~stepAndNested(test)) : notTaken;
  };
  return unionOf(testsOf(claim, flow).map(skippedBy));
}

/** The conditions and loops that read the claim. */
const testsOf = memoised((claim: Step, flow: Flow): Step[] =>
  [...stepsIn(readersOf(claim, flow), flow)].filter(({ type, branches }) => branches.length > 0 && type !== "Scope"),
);

function inside(branches: Branch[]): StepSet {
  return unionOf(branches.flatMap(({ actions }) => actions.map(stepAndNested)));
}

/**
 * Whether the condition tests the result of a comparison that an earlier action or a child flow made of the claim's
 * status. Such a test is assumed to be right.
 */
function isIndirect(test: Step, flow: Flow): boolean {
  const tellsApart = ANSWERS.some((answer) => branchesTaken(test, answer).length < test.branches.length);
  return !tellsApart && overlap(sourcesOf(test, flow), possibleComparersIn(flow));
}

const possibleComparersIn = memoised(({ allActions }: Flow): StepSet => {
  const compares = (step: Step) => templatesOf(step).some(({ text }) => text.includes("'claimed'"));
  return setOf(allActions.filter((step) => compares(step) || step.type === "If" || step.type === "Workflow"));
});

function branchesTaken(test: Step, answer: string): Branch[] {
  return branchesByAnswer(test).get(answer) ?? test.branches;
}

const branchesByAnswer = memoised(
  (test: Step) => new Map(ANSWERS.map((answer) => [answer, branchesFor(test, answer)])),
);

function branchesFor({ type, json, branches }: Step, answer: string): Branch[] {
  if (type === "Switch" && branches.some(({ value }) => ANSWERS.some((one) => one === value))) {
    return [branches.find(({ value }) => value === answer) ?? branches.slice(-1)].flat();
  }
  const truth = type === "If" ? truthOf(valueAt(json, "expression"), answer) : undefined;
  return truth === undefined ? branches : branches.filter(({ kind }) => kind === (truth ? "then" : "else"));
}

function truthOf(condition: Json | undefined, answer: string): Truth {
  if (!isJsonObject(condition)) return truthOfExpression(templatesIn(condition)[0]?.expressions[0], answer);
  const [operator = "", written = []] = Object.entries(condition)[0] ?? [];
  const operands = [written].flat();
  const truths = operands.map((operand) => truthOf(operand, answer));
  return applyOperator(operator, { operands, truths, answer });
}

function truthOfExpression(expression: Expression | undefined, answer: string): Truth {
  if (expression?.kind !== "call") return undefined;
  const operands = expression.args.map((argument) => (argument.kind === "literal" ? argument.value : null));
  const truths = expression.args.map((argument) => truthOfExpression(argument, answer));
  return applyOperator(expression.name, { operands, truths, answer });
}

function applyOperator(operator: string, given: { operands: Json[]; truths: Truth[]; answer: string }): Truth {
  const { operands, truths, answer } = given;
  const isUnknown = truths.includes(undefined);
  switch (operator.toLowerCase()) {
    case "and":
      return truths.includes(false) ? false : isUnknown ? undefined : true;
    case "or":
      return truths.includes(true) ? true : isUnknown ? undefined : false;
    case "not":
      return isUnknown ? undefined : !truths[0];
    case "equals":
      if (ANSWERS.some((one) => operands.includes(one))) return operands.includes(answer);
      // The designer wraps a boolean expression in "is equal to true".
      return operands[1] === true || operands[1] === "@true" ? truths[0] : undefined;
    default:
      return undefined;
  }
}
