import { childFlowOf } from "../../../wdl/definitions/family.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { inRunOrder } from "../../../wdl/definitions/order.ts";
import { type ActionRecord, passesOf, type RunRecord } from "../../../wdl/interpreter/index.ts";

/** An action of a run, with the actions in it or in the flow that it started. */
export interface Row {
  step: Step;
  action: ActionRecord;
  /** The pass that says most: the first with an error, or else the last that ran. Outside a loop, the action. */
  telling: ActionRecord;
  inner: Row[];
}

/** Each action comes after those that it waits for, whatever their order in the file. */
export function rowsOf(run: RunRecord, flow: Flow, family: Flow[], steps = flow.actions): Row[] {
  return inRunOrder(steps).flatMap((step) => {
    const action = run.actions[step.name];
    if (!action) return [];
    const passes = passesOf(action);
    const telling = passes.find(({ error }) => error) ?? passes.findLast(hasRun) ?? action;
    const childFlow = childFlowOf(step, family);
    const inner =
      telling.child && childFlow
        ? rowsOf(telling.child, childFlow, family)
        : step.branches.flatMap(({ actions }) => rowsOf(run, flow, family, actions));
    return { step, action, telling, inner };
  });
}

export function hasRun({ status }: ActionRecord): boolean {
  return status !== "Skipped";
}
