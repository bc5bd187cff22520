// Builds the model of a flow from its definition, and saves and restores that model.

import { memoised } from "../../core/collections.ts";
import { isJsonObject, type Json, type JsonObject, writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { readOperation } from "../connectors/operation.ts";
import {
  type Branch,
  type Flow,
  type FlowConnection,
  type FlowMetadata,
  type FlowParameter,
  type JsonPath,
  RUN_AFTER_STATUSES,
  type RunAfterLink,
  type Step,
  stepTypeOf,
} from "./model.ts";
import { byName, objectAt, textAt, valueAt } from "./values.ts";

interface StepListContext {
  role: Step["role"];
  metadata: FlowMetadata;
  /** The path of the object that holds the steps. */
  path: JsonPath;
  within?: Branch;
}

/**
 * A flow as plain data, from which it can be restored even if its file is gone. Fields that may hold the user's numbers
 * are JSON text, which keeps every digit.
 */
export interface SavedFlow extends Pick<Flow, "file" | "name" | "id" | "origin" | "group"> {
  connections: [string, FlowConnection][];
  definition: string;
  parameterValues: string;
}

const STATUS_BY_WORD = new Map(RUN_AFTER_STATUSES.map((status) => [status.toLowerCase(), status]));
const NO_INVALID_STATUSES: string[] = [];

/** Accepts any definition, however broken. Reporting what is wrong is left to `defects.ts` and the check's rules. */
export function readFlow(definition: JsonObject, metadata: FlowMetadata): Flow {
  const actions = readSteps(definition, "action", metadata);
  const allActions = withNested(actions);
  for (const [index, action] of allActions.entries()) action.index = index;
  return {
    ...metadata,
    definition,
    actions,
    allActions,
    parameters: readParameters(definition, metadata),
    triggers: readSteps(definition, "trigger", metadata),
    action: byName(allActions),
  };
}

/** The actions and all actions nested in them, each container before its contents. */
export function withNested(actions: Step[]): Step[] {
  const all: Step[] = [];
  function add(action: Step): void {
    all.push(action);
    for (const branch of action.branches) branch.actions.forEach(add);
  }
  actions.forEach(add);
  return all;
}

/** Finds a flow's parameter by name in any letter case. An exact match wins. */
export const parameterNamed = memoised((flow: Flow) => byName(flow.parameters));

export function saveFlow({ file, name, id, origin, group, ...flow }: Flow): SavedFlow {
  return {
    file,
    name,
    id,
    origin,
    group,
    connections: [...flow.connections],
    definition: writeJson(flow.definition),
    parameterValues: writeJson(flow.parameterValues),
  };
}

export function restoreFlow({ definition, connections, parameterValues, ...metadata }: SavedFlow): Flow {
  return readFlow(objectAt(readJson(definition)), {
    ...metadata,
    connections: new Map(connections),
    parameterValues: objectAt(readJson(parameterValues)),
    placeOf: () => ({ file: metadata.file, line: 1, column: 1 }),
  });
}

function readParameters(definition: JsonObject, { parameterValues }: FlowMetadata): FlowParameter[] {
  return Object.entries(objectAt(definition, "parameters")).map(([name, parameter]) => ({
    name,
    type: textAt(parameter, "type")?.toLowerCase() ?? "",
    value: valueAt(parameterValues, name) ?? valueAt(parameter, "defaultValue"),
    environmentVariable: textAt(parameter, "metadata", "schemaName"),
  }));
}

function readSteps(definition: JsonObject, role: Step["role"], metadata: FlowMetadata): Step[] {
  const key = `${role}s`;
  return readList(objectAt(definition, key), { role, metadata, path: [key] });
}

function readList(list: JsonObject, context: StepListContext): Step[] {
  const steps = Object.entries(list).map(([name, json]) => readStep(name, isJsonObject(json) ? json : {}, context));
  const sibling = byName(steps);
  for (const step of steps) {
    const links = Object.entries(objectAt(step.json, "runAfter"));
    step.runAfter = links.map(([name, statuses]) => readRunAfterLink(name, sibling(name), statuses));
    for (const { step: earlier } of step.runAfter)
      if (earlier && earlier.successors.at(-1) !== step) earlier.successors.push(step);
  }
  return steps;
}

function readStep(name: string, json: JsonObject, { role, metadata, path, within }: StepListContext): Step {
  const writtenType = textAt(json, "type") ?? "";
  const type = stepTypeOf(writtenType);
  const inputs = valueAt(json, "inputs");
  const step: Step = {
    name,
    role,
    type,
    writtenType,
    json,
    inputs,
    within,
    index: undefined,
    runAfter: [],
    successors: [],
    branches: [],
    path: [...path, name],
    operation: readOperation(type, json, metadata.connections),
    childFlow: type === "Workflow" ? childFlowIdOf(inputs) : undefined,
  };
  step.branches = readBranches(step, metadata);
  return step;
}

function readBranches(owner: Step, metadata: FlowMetadata): Branch[] {
  function branchAt(kind: Branch["kind"], ...keys: string[]): Branch {
    const holder = valueAt(owner.json, ...keys);
    const branch: Branch = { owner, kind, name: keys[1], value: valueAt(holder, "case"), actions: [] };
    const path = [...owner.path, ...keys, "actions"];
    branch.actions = readList(objectAt(holder, "actions"), { role: "action", metadata, path, within: branch });
    return branch;
  }
  const branchesIn = (kind: Branch["kind"], key: string) =>
    Object.keys(objectAt(owner.json, key)).map((name) => branchAt(kind, key, name));

  switch (owner.type) {
    case "If":
      return [branchAt("then"), branchAt("else", "else")];
    case "Switch":
      return [...branchesIn("case", "cases"), branchAt("default", "default")];
    case "Foreach":
    case "Until":
    case "Scope":
      return [branchAt("body")];
    case "Unknown":
      return [branchAt("body"), ...branchesIn("tool", "tools")].filter(({ actions }) => actions.length > 0);
    default:
      return [];
  }
}

function readRunAfterLink(name: string, step: Step | undefined, written: Json): RunAfterLink {
  const words = (Array.isArray(written) ? written : [written]).map((word) =>
    typeof word === "string" ? word : writeJson(word),
  );
  const statuses = words.map((word) => STATUS_BY_WORD.get(word.toLowerCase()));
  if (statuses.every((status) => status !== undefined))
    return { name, step, statuses, invalidStatuses: NO_INVALID_STATUSES };
  const invalidStatuses = words.filter((_, index) => statuses[index] === undefined);
  return { name, step, statuses: statuses.filter((status) => status !== undefined), invalidStatuses };
}

function childFlowIdOf(inputs: Json | undefined): string | undefined {
  const id = textAt(inputs, "host", "workflowReferenceName") ?? textAt(inputs, "host", "workflow", "id");
  return id?.split("/").at(-1)?.toLowerCase();
}
