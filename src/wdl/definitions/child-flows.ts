// Flows that start one another. A list of `others` is indexed when it is first searched, so it must not change.
import { groupBy } from "../../core/group-by.ts";
import { remembered } from "../../core/remembered.ts";
import type { Flow, Step } from "./model.ts";

/** The flow, and those among `others` that it starts, directly or not. */
export function withChildFlows(flow: Flow, others: Flow[]): Flow[] {
  const found = new Set([flow]);
  for (const parent of found) for (const child of childFlowsOf(parent, others)) found.add(child);
  return [...found];
}

/** Those that its own actions start. */
export function childFlowsOf(flow: Flow, others: Flow[]): Flow[] {
  return childFlowStepsIn(flow).flatMap((step) => childFlowOf(step, others) ?? []);
}

export function childFlowOf({ childFlow }: Step, others: Flow[]): Flow | undefined {
  return childFlow === undefined ? undefined : byId(others).get(childFlow);
}

/** The actions of `others` that start the flow. */
export function startersOf({ id }: Flow, others: Flow[]): { flow: Flow; step: Step }[] {
  return (id && callersById(others).get(id)) || [];
}

const childFlowStepsIn = remembered(({ allActions }: Flow) =>
  allActions.filter(({ childFlow }) => childFlow !== undefined),
);

/** Of two with one id, the first counts. */
const byId = remembered((flows: Flow[]) => new Map(flows.toReversed().map((flow) => [flow.id, flow])));

const callersById = remembered((flows: Flow[]) =>
  groupBy(
    flows.flatMap((flow) => childFlowStepsIn(flow).map((step) => ({ flow, step }))),
    ({ step }) => step.childFlow,
  ),
);
