import type { JsonObject } from "../../core/json.ts";
import { remembered } from "../../core/remembered.ts";
import type { Flow, FlowMetadata, Parameter, Step } from "./model.ts";
import { readSteps } from "./steps.ts";
import { byName, objectAt, textAt, valueAt } from "./values.ts";

/** It takes whatever is there. What is wrong with a definition is for the rules to say. */
export function readFlow(definition: JsonObject, wrapping: FlowMetadata): Flow {
  const actions = readSteps(definition, "action", wrapping);
  const allActions = withNested(actions);
  for (const [index, action] of allActions.entries()) action.index = index;
  return {
    ...wrapping,
    definition,
    actions,
    allActions,
    parameters: readParameters(definition, wrapping),
    triggers: readSteps(definition, "trigger", wrapping),
    action: byName(allActions),
  };
}

/** Each container comes before what it holds. */
export function withNested(actions: Step[]): Step[] {
  const all: Step[] = [];
  function add(action: Step): void {
    all.push(action);
    for (const branch of action.branches) branch.actions.forEach(add);
  }
  actions.forEach(add);
  return all;
}

/** Finds in any letter case, an exact match first. */
export const parameterNamed = remembered((flow: Flow) => byName(flow.parameters));

function readParameters(definition: JsonObject, { parameterValues }: FlowMetadata): Parameter[] {
  return Object.entries(objectAt(definition, "parameters")).map(([name, parameter]) => ({
    name,
    type: textAt(parameter, "type")?.toLowerCase() ?? "",
    value: valueAt(parameterValues, name) ?? valueAt(parameter, "defaultValue"),
    environmentVariable: textAt(parameter, "metadata", "schemaName"),
  }));
}
