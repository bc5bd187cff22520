// Reads a connector's operation into one form, whichever way the definition writes it: by operation id, by method and
// path, or for one of Dataverse's two older connectors.
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import {
  CONNECTOR_TYPES,
  type ConnectorOperation,
  type FlowConnection,
  isOneOf,
  type StepType,
} from "../definitions/model.ts";
import { leavesOf, objectAt, textAt, valueAt } from "../definitions/values.ts";
import { ROUTES } from "./routes.ts";

const CONNECTION_KEY = /\[\s*'([^']+)'\s*\]\s*\??\[\s*'connectionId'\s*\]/i;

/** An `@{…}` part. A brace inside one of its quoted strings does not end it. */
const INTERPOLATION = /@\{((?:[^'{}]|'[^']*')*)\}/g;
const ENCODED = /^encodeURIComponent\((.*)\)$/is;
const STRING = /^'((?:[^']|'')*)'$/;
/**
 * While a path is matched against `ROUTES`, each expression in it is replaced by a numbered slot such as `{0}`, since a
 * slash in the expression would split the path.
 */
const SLOT = /\{(\d+)\}/g;
/** Microsoft's limit on the length of an expression. A longer path is cut to this length before it is matched. */
const MAX_PATH_LENGTH = 8192;

const MATCHERS = new Map(
  [...ROUTES].map(([connector, routes]) => [
    connector,
    routes.map(([call, id, bodyPrefix]) => ({ pattern: patternOf(call), id, bodyPrefix })),
  ]),
);

const OLDER_DATAVERSE_CONNECTORS = ["commondataservice", "dynamicscrmonline"];

const CURRENT_ACTION_IDS = new Map([
  ["GetItems", "ListRecords"],
  ["GetItem", "GetItem"],
  ["PostItem", "CreateRecord"],
  ["PatchItem", "UpdateRecord"],
  ["DeleteItem", "DeleteRecord"],
]);
const CURRENT_PARAMETER_NAMES = new Map([
  ["table", "entityName"],
  ["id", "recordId"],
]);
const OLDER_TRIGGER = /^(?:Get|Subscribe)On(New|Deleted|Updated|Changed)Items$/;
/** In the order of the numbers, from 1, by which Dataverse's current trigger names these changes. */
const DATAVERSE_MESSAGES = ["New", "Deleted", "Updated", "Changed"];

export function readOperation(
  type: StepType,
  step: JsonObject,
  connections: Map<string, FlowConnection>,
): ConnectorOperation | undefined {
  if (!isOneOf(type, CONNECTOR_TYPES)) return undefined;
  const inputs = objectAt(step, "inputs");
  const host = objectAt(inputs, type === "ServiceProvider" ? "serviceProviderConfiguration" : "host");
  const connection = connectionKeyOf(host);
  const connector = connectorOf(host, connection, connections);
  const named = textAt(host, "operationId");
  if (named !== undefined || !type.startsWith("ApiConnection")) {
    return upgradeDataverseOperation({
      connector,
      connection,
      id: named ?? "",
      parameters: objectAt(inputs, "parameters"),
    });
  }
  const { id, parameters } = readRouteCall(connector, inputs, type === "ApiConnectionWebhook");
  const idInMetadata = textAt(step, "metadata", "flowSystemMetadata", "swaggerOperationId");
  return upgradeDataverseOperation({ connector, connection, id: idInMetadata ?? id, parameters });
}

/**
 * The connector's name, from an id such as `/providers/Microsoft.PowerApps/apis/shared_office365`, or from a
 * connection's key such as `shared_teams_1` or, in a Logic Apps Standard template, `teams_#workflowname#`.
 */
export function connectorNamed(apiId: string): string {
  return apiId
    .slice(apiId.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/^shared_|_#workflowname#$/g, "")
    .replace(/(?:[_-]\d{1,2}){1,2}$/, "");
}

function connectionKeyOf(host: JsonObject): string | undefined {
  return (
    textAt(host, "connectionName") ??
    textAt(host, "connectionReferenceName") ??
    textAt(host, "connection") ??
    textAt(host, "connection", "referenceName") ??
    CONNECTION_KEY.exec(textAt(host, "connection", "name") ?? "")?.[1]
  );
}

/**
 * If nothing else names the connector, the connection's key is used: the designer derives the key from the connector's
 * name.
 */
function connectorOf(host: JsonObject, key: string | undefined, connections: Map<string, FlowConnection>): string {
  const provider = textAt(host, "serviceProviderId");
  if (provider) return `builtin:${connectorNamed(provider)}`;
  return connectorNamed(textAt(host, "apiId") ?? connections.get(key ?? "")?.connector ?? key ?? "");
}

function readRouteCall(
  connector: string,
  inputs: JsonObject,
  isWebhook: boolean,
): Pick<ConnectorOperation, "id" | "parameters"> {
  // A notification trigger has two requests, `subscribe` and `fetch`. Only `fetch` tells what the trigger reads.
  const request = isJsonObject(valueAt(inputs, "fetch")) ? objectAt(inputs, "fetch") : inputs;
  const path = textAt(request, "path") ?? textAt(request, "pathTemplate", "template") ?? "";
  const expressions: string[] = [];
  const slotted = path
    .slice(0, MAX_PATH_LENGTH)
    .replace(INTERPOLATION, (_, source) => `{${expressions.push(source) - 1}}`);
  const method = isWebhook ? "SUBSCRIBE" : (textAt(request, "method")?.toUpperCase() ?? "GET");
  const call = `${method} ${slotted}`;

  const route = MATCHERS.get(connector)?.find(({ pattern }) => pattern.test(call));
  const segments = Object.entries(route?.pattern.exec(call)?.groups ?? {});
  return {
    id: route?.id ?? call.replace(SLOT, "{}"),
    parameters: Object.fromEntries([
      ...segments.map(([name, segment]) => [name, templateOf(segment, expressions)]),
      ...Object.entries(objectAt(request, "pathTemplate", "parameters")),
      ...Object.entries(objectAt(request, "queries")),
      ...leavesOf(valueAt(request, "body"), route?.bodyPrefix ?? "body"),
    ]),
  };
}

function patternOf(call: string): RegExp {
  return new RegExp(`^${call.replace(/[$.()]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>[^/()]*)")}/?$`, "i");
}

/**
 * Turns a path's segment with numbered slots back into a template, without the `encodeURIComponent()` that the designer
 * wraps around each value.
 */
function templateOf(segment: string, expressions: string[]): string {
  const isOneSlot = /^\{\d+\}$/.test(segment);
  return segment.replace(SLOT, (slot, index) => {
    const source = withoutEncoding(expressions[Number(index)] ?? `'${slot}'`);
    return (
      STRING.exec(source)?.[1]?.replaceAll("''", "'").replace(/^@/, "@@") ?? (isOneSlot ? `@${source}` : `@{${source}}`)
    );
  });
}

function withoutEncoding(source: string): string {
  const inner = ENCODED.exec(source.trim())?.[1];
  return inner === undefined ? source.trim() : withoutEncoding(inner);
}

function upgradeDataverseOperation(operation: ConnectorOperation): ConnectorOperation {
  if (!OLDER_DATAVERSE_CONNECTORS.includes(operation.connector)) return operation;
  const current = { ...operation, connector: "commondataserviceforapps" };
  const id = operation.id.replace(/_?V\d$/, "");
  const change = OLDER_TRIGGER.exec(id)?.[1];
  if (change)
    return {
      ...current,
      id: "SubscribeWebhookTrigger",
      parameters: subscriptionParameters(change, operation.parameters),
    };
  const action = CURRENT_ACTION_IDS.get(id);
  if (action === undefined) return current;
  const renamed = Object.entries(operation.parameters).map(([name, value]) => [
    CURRENT_PARAMETER_NAMES.get(name) ?? name,
    value,
  ]);
  return { ...current, id: action, parameters: Object.fromEntries(renamed) };
}

function subscriptionParameters(change: string, { table = "", ...rest }: JsonObject): JsonObject {
  const columns = valueAt(rest, "subscriptionRequest/AttributeFilters");
  return {
    ...rest,
    "subscriptionRequest/message": DATAVERSE_MESSAGES.indexOf(change) + 1,
    "subscriptionRequest/entityname": singular(table),
    ...(Array.isArray(columns) &&
      columns.length > 0 && { "subscriptionRequest/filteringattributes": columns.join(",") }),
  };
}

/** Dataverse's older triggers name the entity set (`accounts`), and its current trigger names the table (`account`). */
function singular(set: Json): Json {
  return typeof set === "string" ? set.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|s$/, "") : set;
}
