// Whether a flow looks for a row before it creates one.

import { remembered } from "../../../../core/remembered.ts";
import { accessOf, type Table, TableIndex, tableKey, type Verb } from "../../../../wdl/connectors/tables.ts";
import { childFlowOf, childFlowsOf } from "../../../../wdl/definitions/family.ts";
import {
  isCondition,
  nearestDecider,
  nearestSourceOf,
  overDeciders,
  sourcesOf,
} from "../../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { containersOf, isForeach } from "../../../../wdl/definitions/order.ts";
import { byComponent } from "../../../../wdl/definitions/reach.ts";
import { NO_STEPS, overlap, setOf, unionOf } from "../../../../wdl/definitions/step-sets.ts";

/** The action that lists the table in which the step creates a row, and on whose answer the step depends. */
export function lookBefore(step: Step, flow: Flow, group: Flow[]): Step | undefined {
  const tested = testedSourcesOf(step, flow);
  if (tested === NO_STEPS) return undefined;
  const lists = unionOf(tablesOf(step, "create", flow, group).flatMap((table) => listsIn(flow, group).find(table)));
  // A loop over the rows found copies them. It does not ask whether one exists.
  const copied = unionOf(containersOf(step).flatMap((loop) => (isForeach(loop) ? sourcesOf(loop, flow) : [])));
  const looks = lists & tested & ~copied;
  const condition =
    looks === NO_STEPS
      ? undefined
      : nearestDecider(step, (one) => isCondition(one) && overlap(sourcesOf(one, flow), looks));
  return condition && nearestSourceOf(condition, looks, flow);
}

const testedSourcesOf = overDeciders((decider, flow: Flow) =>
  isCondition(decider) ? sourcesOf(decider, flow) : NO_STEPS,
);

const listsIn = remembered((flow: Flow, group: Flow[]) => {
  const lists = flow.allActions.flatMap((step) =>
    tablesOf(step, "list", flow, group).map((table) => ({ table, step })),
  );
  return new TableIndex(lists, (all) => setOf(all.map(({ step }) => step)));
});

/** The tables that an action, or the child flow that it starts, uses with a verb. */
function tablesOf(step: Step, verb: Verb, flow: Flow, group: Flow[]): Table[] {
  const child = childFlowOf(step, group);
  const uses = child ? usesThrough(child, group) : [accessOf(step, flow) ?? []].flat();
  return uses.filter((use) => use.verb === verb).map(({ table }) => table);
}

/** Of a flow and of all that it starts, each once. */
const usesThrough = byComponent<Flow, [Flow[]], { table: Table; verb: Verb }[]>(childFlowsOf, (flows, below) => {
  const own = flows.flatMap((flow) => flow.allActions.flatMap((step) => accessOf(step, flow) ?? []));
  const all = [...own, ...[...new Set(below)].flat()];
  return [...new Map(all.map((use) => [`${use.verb} ${tableKey(use.table)}`, use])).values()];
});
