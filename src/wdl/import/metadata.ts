// Works out a flow's name, id, origin, connections and parameter values from the JSON and the files around it.
import { GUID } from "../../core/guid.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { connectorNamed } from "../connectors/operation.ts";
import type { FlowConnection, FlowMetadata, FlowOrigin } from "../definitions/model.ts";
import { objectAt, textAt, valueAt } from "../definitions/values.ts";
import { hasPlaceholder } from "./arm-functions.ts";
import type { FoundDefinition } from "./definitions.ts";
import type { ExportFile } from "./files.ts";
import { type JsonDocument, tryParseJson } from "./json-document.ts";
import { NAMED_BY_FOLDER, type ProjectContext } from "./project.ts";

const GUID_AFTER_NAME = new RegExp(`(?<=.)-?(${GUID.source})$`, "i");

export function metadataOf(
  found: FoundDefinition,
  document: JsonDocument,
  file: ExportFile,
  project: ProjectContext,
): FlowMetadata {
  const given = { ...valuesOf(project.parameters), ...valuesOf(objectAt(found.holder, "parameters")) };
  const { id, name } = identityOf(found, file);
  return {
    id,
    file: file.at.file,
    group: project.group,
    name: project.names.get(id) ?? name,
    origin: originOf(found),
    connections: connectionsOf(found, given, project),
    parameterValues: { ...given, ...environmentOf(found.definition, project) },
    placeOf: (path) => ({ ...file.at, ...document.positionOf([...found.path, ...path]) }),
  };
}

function identityOf({ definition, holder, resource }: FoundDefinition, file: ExportFile): { id: string; name: string } {
  const label = NAMED_BY_FOLDER.test(file.name) ? file.folder.name : file.name.replace(/\.\w+$/, "");
  const own = textAt(resource, "name");
  const written = [textAt(holder, "displayName"), own].find((name) => name && isDisplayName(name));
  const entity =
    textAt(resource, "workflowid") ??
    textAt(holder, "workflowEntityId") ??
    textAt(definition, "metadata", "workflowEntityId");
  const id = GUID_AFTER_NAME.exec(label)?.[1] ?? entity ?? own ?? label;
  return { id: id.toLowerCase(), name: written ?? label.replace(GUID_AFTER_NAME, "") };
}

/** False for an id, and for a name that a deployment or the template gallery has yet to fill in. */
function isDisplayName(name: string): boolean {
  return !/^[\da-f]{32}$/i.test(name.replaceAll("-", "")) && !hasPlaceholder(name) && !name.includes("${");
}

function originOf({ definition, holder, resource }: FoundDefinition): FlowOrigin {
  const type = textAt(resource, "type") ?? "";
  if (/^Microsoft\.Logic\//i.test(type)) return "logic-apps";
  const steps = ["triggers", "actions"].flatMap((key) => Object.values(objectAt(definition, key)));
  const isPowerAutomate =
    /^Microsoft\.(?:Flow|ProcessSimple)\//i.test(type) ||
    valueAt(holder, "connectionReferences") !== undefined ||
    valueAt(definition, "parameters", "$authentication") !== undefined ||
    steps.some((step) => /^OpenApi/i.test(textAt(step, "type") ?? ""));
  return isPowerAutomate ? "power-automate" : "logic-apps";
}

function connectionsOf(
  { definition, holder }: FoundDefinition,
  given: JsonObject,
  project: ProjectContext,
): Map<string, FlowConnection> {
  const lists = [
    objectAt(definition, "parameters", "$connections", "defaultValue"),
    objectAt(project.connections, "managedApiConnections"),
    objectAt(given, "$connections"),
    objectAt(holder, "$connections", "value"),
    objectAt(holder, "connectionReferences"),
  ];
  return new Map(lists.flatMap((list) => Object.entries(list)).map(([key, json]) => [key, connectionOf(key, json)]));
}

function connectionOf(key: string, json: Json): FlowConnection {
  const ids = [textAt(json, "api", "name"), textAt(json, "api", "id"), textAt(json, "id")];
  // An id that ends in an expression or a placeholder names no connector.
  const named = ids.find((id) => id && !/[\]})/]$/.test(id));
  return {
    connector: connectorNamed(named ?? key),
    reference:
      textAt(json, "connection", "connectionReferenceLogicalName") ?? textAt(json, "connectionReferenceLogicalName"),
  };
}

/** Turns `{ name: { value } }` into `{ name: value }`. */
function valuesOf(parameters: JsonObject): JsonObject {
  return defined(Object.entries(parameters).map(([name, parameter]) => [name, valueAt(parameter, "value")]));
}

function environmentOf(definition: JsonObject, { environment }: ProjectContext): JsonObject {
  const schemaNameOf = (parameter: Json) => textAt(parameter, "metadata", "schemaName")?.toLowerCase() ?? "";
  const parameters = Object.entries(objectAt(definition, "parameters"));
  return defined(parameters.map(([name, json]) => [name, asParameterType(environment.get(schemaNameOf(json)), json)]));
}

/**
 * Converts an environment variable's value, which a solution stores as text, to the parameter's type. Undefined if the
 * text does not fit that type, so that the parameter's default applies.
 */
function asParameterType(text: string | undefined, parameter: Json): Json | undefined {
  const type = textAt(parameter, "type")?.toLowerCase() ?? "string";
  if (text === undefined || type.endsWith("string")) return text;
  if (type === "bool") return /^(?:yes|true)$/i.test(text);
  return tryParseJson(text);
}

function defined(members: [string, Json | undefined][]): JsonObject {
  return Object.fromEntries(members.filter((member): member is [string, Json] => member[1] !== undefined));
}
