import { isJsonObject, type Json, type JsonObject, writeJson } from "../../core/json.ts";
import { readOperation } from "../connectors/operation.ts";
import { type Branch, type Dependency, type FlowMetadata, type JsonPath, STATUSES, type Step } from "./model.ts";
import { stepTypeOf } from "./step-types.ts";
import { byName, objectAt, textAt, valueAt } from "./values.ts";

const STATUS_BY_WORD = new Map(STATUSES.map((status) => [status.toLowerCase(), status]));
const NO_INVALID_STATUSES: string[] = [];

interface StepListContext {
  role: Step["role"];
  wrapping: FlowMetadata;
  /** Of the object that holds the steps. */
  path: JsonPath;
  within?: Branch;
}

export function readSteps(definition: JsonObject, role: Step["role"], wrapping: FlowMetadata): Step[] {
  const key = `${role}s`;
  return readList(objectAt(definition, key), { role, wrapping, path: [key] });
}

function readList(list: JsonObject, site: StepListContext): Step[] {
  const steps = Object.entries(list).map(([name, json]) => readStep(name, isJsonObject(json) ? json : {}, site));
  const sibling = byName(steps);
  for (const step of steps) {
    const dependencies = Object.entries(objectAt(step.json, "runAfter"));
    step.runAfter = dependencies.map(([name, statuses]) => readRunAfterLink(name, sibling(name), statuses));
    for (const { step: earlier } of step.runAfter)
      if (earlier && earlier.successors.at(-1) !== step) earlier.successors.push(step);
  }
  return steps;
}

function readStep(name: string, json: JsonObject, { role, wrapping, path, within }: StepListContext): Step {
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
    operation: readOperation(type, json, wrapping.connections),
    childFlow: type === "Workflow" ? childFlowIdOf(inputs) : undefined,
  };
  step.branches = readBranches(step, wrapping);
  return step;
}

function readBranches(owner: Step, wrapping: FlowMetadata): Branch[] {
  function branchAt(kind: Branch["kind"], ...keys: string[]): Branch {
    const holder = valueAt(owner.json, ...keys);
    const branch: Branch = { owner, kind, name: keys[1], value: valueAt(holder, "case"), actions: [] };
    const path = [...owner.path, ...keys, "actions"];
    branch.actions = readList(objectAt(holder, "actions"), { role: "action", wrapping, path, within: branch });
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

function readRunAfterLink(name: string, step: Step | undefined, written: Json): Dependency {
  const words = (Array.isArray(written) ? written : [written]).map((word) =>
    typeof word === "string" ? word : writeJson(word),
  );
  const statuses = words.map((word) => STATUS_BY_WORD.get(word.toLowerCase()));
  if (statuses.every((status) => status !== undefined))
    return { name, step, statuses, invalidStatuses: NO_INVALID_STATUSES };
  const strays = words.filter((_, index) => statuses[index] === undefined);
  return { name, step, statuses: statuses.filter((status) => status !== undefined), invalidStatuses: strays };
}

function childFlowIdOf(inputs: Json | undefined): string | undefined {
  const id = textAt(inputs, "host", "workflowReferenceName") ?? textAt(inputs, "host", "workflow", "id");
  return id?.split("/").at(-1)?.toLowerCase();
}
