// Which way a flow goes for each answer that a claim can give.

import { isJsonObject, type Json } from "../../../../core/json.ts";
import { remembered } from "../../../../core/remembered.ts";
import { onceflowOperationOf } from "../../../connectors/onceflow.ts";
import { decidersOf, readersOf, sourcesOf } from "../../../definitions/lineage.ts";
import type { Branch, Flow, Step } from "../../../definitions/model.ts";
import { containersOf } from "../../../definitions/order.ts";
import { overlap, type StepSet, setOf, stepsIn } from "../../../definitions/step-sets.ts";
import { templatesIn, templatesOf } from "../../../definitions/templates.ts";
import { valueAt } from "../../../definitions/values.ts";
import type { Expression } from "../../../expressions/syntax/tree.ts";

/** What a run is told when the work is not its own. */
export const LOST = ["done", "in-progress", "outcome-unknown"];
const ANSWERS = ["claimed", ...LOST];

/** Undefined where the answer alone does not settle it. */
type Truth = boolean | undefined;

export function isClaim(step: Step): boolean {
  return onceflowOperationOf(step) === "ClaimEffect";
}

/** The conditions that read the claim and have a say in whether the step runs. */
export function testsOf(claim: Step, step: Step, flow: Flow): Step[] {
  return [...stepsIn(decidersOf(step) & readersOf(claim, flow), flow)];
}

export function keepsOutLosers(claim: Step, step: Step, flow: Flow): boolean {
  const tests = testsOf(claim, step, flow);
  return tests.some((test) => isIndirect(test, flow)) || LOST.every((answer) => !isReached(step, tests, answer));
}

export function isReached(step: Step, tests: Step[], answer: string): boolean {
  const around = [step, ...containersOf(step)].map(({ within }) => within);
  return tests.every((test) => {
    const own = around.find((branch) => branch?.owner === test);
    const taken = branchesTaken(test, answer);
    return own ? taken.includes(own) : taken.some(({ actions }) => actions.every(({ type }) => type !== "Terminate"));
  });
}

/** The status was compared earlier, or in a child flow, and this tests the result. That is taken on trust. */
function isIndirect(test: Step, flow: Flow): boolean {
  const tellsApart = ANSWERS.some((answer) => branchesTaken(test, answer).length < test.branches.length);
  return !tellsApart && overlap(sourcesOf(test, flow), settlersIn(flow));
}

const settlersIn = remembered(({ allActions }: Flow): StepSet => {
  const compares = (step: Step) => templatesOf(step).some(({ text }) => text.includes("'claimed'"));
  return setOf(allActions.filter((step) => compares(step) || step.type === "If" || step.type === "Workflow"));
});

function branchesTaken(test: Step, answer: string): Branch[] {
  return branchesByAnswer(test).get(answer) ?? test.branches;
}

const branchesByAnswer = remembered(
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
  return apply(operator, { operands, truths, answer });
}

function truthOfExpression(expression: Expression | undefined, answer: string): Truth {
  if (expression?.kind !== "call") return undefined;
  const operands = expression.args.map((argument) => (argument.kind === "literal" ? argument.value : null));
  const truths = expression.args.map((argument) => truthOfExpression(argument, answer));
  return apply(expression.name, { operands, truths, answer });
}

function apply(operator: string, given: { operands: Json[]; truths: Truth[]; answer: string }): Truth {
  const { operands, truths, answer } = given;
  const isOpen = truths.includes(undefined);
  switch (operator.toLowerCase()) {
    case "and":
      return truths.includes(false) ? false : isOpen ? undefined : true;
    case "or":
      return truths.includes(true) ? true : isOpen ? undefined : false;
    case "not":
      return isOpen ? undefined : !truths[0];
    case "equals":
      if (ANSWERS.some((one) => operands.includes(one))) return operands.includes(answer);
      // The designer writes an expression that answers yes or no as "is equal to true".
      return operands[1] === true || operands[1] === "@true" ? truths[0] : undefined;
    default:
      return undefined;
  }
}
