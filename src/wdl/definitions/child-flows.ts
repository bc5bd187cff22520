// Which flows start which as child flows. Each `others` array gets a cached index when first searched, so it must not
// change afterwards.
import { groupBy, memoised } from "../../core/collections.ts";
import type { Flow, Step } from "./model.ts";

/** The flow, and every flow among `others` that it starts, directly or through another child flow. */
export function withChildFlows(flow: Flow, others: Flow[]): Flow[] {
  const found = new Set([flow]);
  for (const parent of found) for (const child of childFlowsOf(parent, others)) found.add(child);
  return [...found];
}

/** The flows among `others` that this flow's own actions start. */
export function childFlowsOf(flow: Flow, others: Flow[]): Flow[] {
  return childFlowStepsIn(flow).flatMap((step) => childFlowOf(step, others) ?? []);
}

export function childFlowOf({ childFlow }: Step, others: Flow[]): Flow | undefined {
  return childFlow === undefined ? undefined : byId(others).get(childFlow);
}

/** The actions of `others` that start the flow. */
export function callersOf({ id }: Flow, others: Flow[]): { flow: Flow; step: Step }[] {
  return (id && callersById(others).get(id)) || [];
}

const childFlowStepsIn = memoised(({ allActions }: Flow) =>
  allActions.filter(({ childFlow }) => childFlow !== undefined),
);

/** If two flows have the same id, the first wins. */
const byId = memoised((flows: Flow[]) => new Map(flows.toReversed().map((flow) => [flow.id, flow])));

const callersById = memoised((flows: Flow[]) =>
  groupBy(
    flows.flatMap((flow) => childFlowStepsIn(flow).map((step) => ({ flow, step }))),
    ({ step }) => step.childFlow,
  ),
);
