import { negated } from "../../../../wdl/definitions/conditions.ts";
import type { Branch, Flow, Step } from "../../../../wdl/definitions/model.ts";
import { endedBefore } from "../../../../wdl/definitions/order.ts";
import { overlap, setOf } from "../../../../wdl/definitions/step-sets.ts";
import { textAt } from "../../../../wdl/definitions/values.ts";
import type { Expression } from "../../../../wdl/expressions/syntax/tree.ts";
import { mayHoldSecret } from "../../../../wdl/secret-shapes.ts";
import { entryOf } from "../../guards/guards.ts";
import { calls, readsRun } from "../../guards/reads.ts";
import type { Rule } from "../../rule.ts";

export const lateFilter: Rule = {
  id: "first-action-filters",
  topic: "triggers",
  severity: "warning",
  title: "The first action only filters",
  why: "A run starts for each event that is then thrown away. It counts against the limits and buries the real runs in the history.",
  find(flow) {
    const work = flow.actions.filter((action) => !isDeclaration(action));
    const all = setOf(work);
    const [step, ...parallel] = work.filter((one) => !overlap(endedBefore(one), all));
    if (step?.type !== "If" || parallel.length > 0 || isAwaited(flow)) return [];
    const condition = conditionToGoOn(step, work.length === 1);
    if (!condition || readsRun(condition) || !calls(condition, /^trigger/i)) return [];
    return [
      {
        step,
        message: `"${step.name}" looks only at the trigger's outputs, and one of its branches does nothing but end the run.`,
        mend: "Move the test to the trigger's Settings, under Trigger conditions.",
        paste: mayHoldSecret(condition) ? undefined : `@${condition.source}`,
      },
    ];
  },
};

function isDeclaration({ type }: Step): boolean {
  return type === "InitializeVariable";
}

/** A person or a caller who waits for the run should be told that it did nothing. */
function isAwaited({ triggers, allActions }: Flow): boolean {
  const isManual = ({ type, json }: Step) => type === "Request" && !/^http$/i.test(textAt(json, "kind") ?? "http");
  return triggers.some(isManual) || allActions.some(({ type }) => type === "Response");
}

function conditionToGoOn({ branches }: Step, isLast: boolean): Expression | undefined {
  const ends = ({ actions }: Branch) => (actions.length === 0 ? isLast : actions.every(isQuietEnd));
  const [idle, ...others] = branches.filter(ends);
  const entry = idle && others.length === 0 ? entryOf(idle) : undefined;
  return entry && negated(entry);
}

function isQuietEnd({ type, inputs }: Step): boolean {
  return type === "Terminate" && textAt(inputs, "runStatus")?.toLowerCase() !== "failed";
}
