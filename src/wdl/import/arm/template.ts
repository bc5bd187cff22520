// The workflows of an Azure Resource Manager template, as they would be deployed with its default values.
import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import type { JsonPath } from "../../definitions/model.ts";
import { objectAt, textAt, valueAt } from "../../definitions/values.ts";
import { ArmEvaluator } from "./deployment.ts";

export interface ArmResource {
  resource: JsonObject;
  path: JsonPath;
}

export function workflowsIn(
  template: JsonObject,
  path: JsonPath,
  deployment = new ArmEvaluator(template),
): ArmResource[] {
  return resourcesOf(template, path).flatMap(({ resource, path }) => {
    if (isWorkflow(resource)) return [{ resource: objectAt(deployment.resolve(resource)), path }];
    // Microsoft Sentinel's solutions and template specs call it `mainTemplate`.
    const key = ["template", "mainTemplate"].find((key) => valueAt(resource, "properties", key) !== undefined);
    if (key === undefined) return workflowsIn(resource, path, deployment);
    // Without a scope of its own it is worked out twice, which is why its own expressions begin with `[[`.
    const written = valueAt(resource, "properties", key) ?? null;
    const isAsWritten = key === "template" && isJsonObject(written) && hasOwnScope(resource, template);
    const nested = objectAt(isAsWritten ? written : deployment.resolve(written));
    const parameters = objectAt(resource, "properties", "parameters");
    return workflowsIn(nested, [...path, "properties", key], deployment.nested(nested, parameters));
  });
}

/** A template may also refer to a workflow that exists, or only set its state or tags. */
function isWorkflow(resource: JsonObject): boolean {
  const isOfType = textAt(resource, "type")?.toLowerCase() === "microsoft.logic/workflows";
  const properties = valueAt(resource, "properties");
  return isOfType && (typeof properties === "string" || valueAt(properties, "definition") !== undefined);
}

/** A list or, from language version 2.0 on, an object with symbolic names. */
function resourcesOf(owner: JsonObject, path: JsonPath): ArmResource[] {
  const all = valueAt(owner, "resources");
  const members: [string | number, Json][] = Array.isArray(all) ? [...all.entries()] : Object.entries(objectAt(all));
  return members.flatMap(([key, resource]) =>
    isJsonObject(resource) ? [{ resource, path: [...path, "resources", key] }] : [],
  );
}

function hasOwnScope(deployment: JsonObject, template: JsonObject): boolean {
  const scope = textAt(deployment, "properties", "expressionEvaluationOptions", "scope")?.toLowerCase();
  return scope === undefined ? textAt(template, "languageVersion") === "2.0" : scope === "inner";
}
