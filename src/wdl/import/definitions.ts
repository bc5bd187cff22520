// Finds the flow definitions in a JSON file, each with the objects around it.
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { type JsonPath, stepTypeOf } from "../definitions/model.ts";
import { objectAt, textAt, valueAt } from "../definitions/values.ts";
import { workflowsIn } from "./arm-template.ts";
import { tryParseJson } from "./json-document.ts";

export interface FoundDefinition {
  definition: JsonObject;
  /** The path from the top of the file to the definition. */
  path: JsonPath;
  /** The object that holds the definition, beside the flow's connections and parameter values. */
  holder: JsonObject;
  /** The object that has `holder` as its `properties`, beside the flow's name and type. */
  resource: JsonObject;
}

/** A place in a file where a flow should be, but where no usable definition is. */
interface MissingDefinition {
  path: JsonPath;
}

/** Searches at any depth, since APIs, scripts and backup tools each wrap flows in their own lists. */
export function definitionsIn(value: Json, path: JsonPath = []): (FoundDefinition | MissingDefinition)[] {
  if (typeof value === "string") return path.length === 0 ? definitionsIn(objectOf(value)) : [];
  if (Array.isArray(value)) return value.flatMap((item, index) => definitionsAt(item, path, index));
  if (!isJsonObject(value)) return [];
  const wrapped = wrappedIn(value, path) ?? inClientData(value, path);
  if (wrapped) return [wrapped];
  if (path.length === 0 ? isDefinition(value) : isSurelyDefinition(value)) {
    return [checkStepLists({ definition: value, path, holder: {}, resource: {} })];
  }
  const workflows = workflowsIn(value, path);
  if (workflows.length > 0) return workflows.map((one) => wrappedIn(one.resource, one.path) ?? { path: one.path });
  return Object.entries(value).flatMap(([key, item]) => definitionsAt(item, path, key));
}

function definitionsAt(item: Json, path: JsonPath, key: string | number): (FoundDefinition | MissingDefinition)[] {
  return Array.isArray(item) || isJsonObject(item) ? definitionsIn(item, [...path, key]) : [];
}

function wrappedIn(resource: JsonObject, path: JsonPath): FoundDefinition | MissingDefinition | undefined {
  for (const keys of [["properties"], []]) {
    const holder = objectAt(resource, ...keys);
    const definition = objectOf(valueAt(holder, "definition"));
    if (isDefinition(definition))
      return checkStepLists({ definition, path: [...path, ...keys, "definition"], holder, resource });
  }
  return undefined;
}

/** The value as an object. A string is parsed first, since scripts often save a definition as JSON text inside JSON. */
function objectOf(value: Json | undefined): JsonObject {
  return objectAt(typeof value === "string" ? tryParseJson(value) : value);
}

/**
 * Refuses a definition whose `triggers` or `actions` is text or a list, which would otherwise be read as a flow without
 * steps. An unevaluated ARM expression leaves that, and so does PowerShell's `ConvertTo-Json` with too small a depth.
 */
function checkStepLists(found: FoundDefinition): FoundDefinition | MissingDefinition {
  const isMalformed = (steps: Json | undefined) =>
    (typeof steps === "string" || Array.isArray(steps)) && steps.length > 0;
  const key = ["triggers", "actions"].find((key) => isMalformed(valueAt(found.definition, key)));
  return key === undefined ? found : { path: [...found.path, key] };
}

/** A row of Dataverse's `workflow` table holds a solution's flow as JSON text, in the column `clientdata`. */
function inClientData(row: JsonObject, path: JsonPath): FoundDefinition | MissingDefinition | undefined {
  const text = textAt(row, "clientdata");
  if (!text?.includes('"definition"')) return undefined;
  const within = [...path, "clientdata"];
  return wrappedIn({ ...row, ...objectOf(text) }, within) ?? { path: within };
}

/**
 * Unrelated JSON can have `actions` or `triggers` too. So unless the value has WDL's `$schema`, those lists must hold
 * something like steps, or both be empty.
 */
function isDefinition(value: JsonObject): boolean {
  if (hasSchema(value)) return true;
  const lists = listsOf(value);
  const steps = lists.flatMap((list) => Object.values(list));
  if (lists.length === 2 && steps.length === 0) return true;
  const isTyped = (step: Json) => stepTypeOf(textAt(step, "type") ?? "") !== "Unknown";
  const hasParts = (step: Json) => ["inputs", "runAfter", "actions"].some((key) => valueAt(step, key) !== undefined);
  return steps.some((step) => (lists.length === 2 && isTyped(step)) || (textAt(step, "type") && hasParts(step)));
}

function isSurelyDefinition(value: JsonObject): boolean {
  return listsOf(value).length >= (hasSchema(value) ? 1 : 2) && isDefinition(value);
}

function hasSchema(value: JsonObject): boolean {
  return /workflowdefinition\.json/i.test(textAt(value, "$schema") ?? "");
}

function listsOf(value: JsonObject): JsonObject[] {
  return [valueAt(value, "triggers"), valueAt(value, "actions")].filter(isJsonObject);
}
