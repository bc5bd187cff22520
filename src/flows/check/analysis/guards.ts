// Finds a flow's guards: the conditions that must hold for a run to start, and for the run to reach an action.
import { remembered } from "../../../core/remembered.ts";
import { conditionsOf, type Watch } from "../../../wdl/connectors/triggers.ts";
import { call, conditionOf, expressionOf, literal, negated } from "../../../wdl/definitions/conditions.ts";
import type { Branch, Flow, Step } from "../../../wdl/definitions/model.ts";
import { containersOf, endedBefore } from "../../../wdl/definitions/order.ts";
import { isSettled } from "../../../wdl/definitions/settled.ts";
import { setOf, stepsIn } from "../../../wdl/definitions/step-sets.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import { ExpressionError } from "../../../wdl/expressions/error.ts";
import type { Expression } from "../../../wdl/expressions/syntax/tree.ts";
import { parseFilter } from "../../../wdl/odata/parser.ts";
import type { Condition } from "../../../wdl/odata/tree.ts";

export function triggerGuards(trigger: Step): Expression[] {
  return conditionsOf(trigger).flatMap((condition) => conditionOf(condition) ?? []);
}

/** Undefined if there is none, or it cannot be read before a run. */
export function rowFilterOf({ rowFilter }: Watch): Condition | undefined {
  try {
    return rowFilter && isSettled(rowFilter) ? parseFilter(rowFilter) : undefined;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

/** Those of the branches that it is in, and of earlier branches that would have ended the run. */
export function guardsBefore(step: Step, flow: Flow): Expression[] {
  const around = [step, ...containersOf(step)].flatMap(({ within }) => (within && entryConditionOf(within)) ?? []);
  const exits = Array.from(
    stepsIn(endedBefore(step) & terminatesIn(flow), flow),
    ({ within }) => within && entryConditionOf(within),
  );
  return [...around, ...exits.filter((entry) => entry !== undefined).map(opposite)];
}

const terminatesIn = remembered(({ allActions }: Flow) => setOf(allActions.filter(({ type }) => type === "Terminate")));

const opposite = remembered(negated);

/** What must hold for the branch to be taken. Undefined for the body of a loop or scope. */
export const entryConditionOf = remembered(({ owner, kind, value }: Branch): Expression | undefined => {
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
