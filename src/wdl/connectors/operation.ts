import type { JsonObject } from "../../core/json.ts";
import type { FlowConnection, Operation } from "../definitions/model.ts";
import { CONNECTOR_TYPES, isOneOf, type StepType } from "../definitions/step-types.ts";
import { objectAt, textAt } from "../definitions/values.ts";
import { connectorNamed } from "./names.ts";
import { upgradeDataverseOperation } from "./older-dataverse.ts";
import { readRouteCall } from "./route-call.ts";

const CONNECTION_KEY = /\[\s*'([^']+)'\s*\]\s*\??\[\s*'connectionId'\s*\]/i;

export function readOperation(
  type: StepType,
  step: JsonObject,
  connections: Map<string, FlowConnection>,
): Operation | undefined {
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
  const noted = textAt(step, "metadata", "flowSystemMetadata", "swaggerOperationId");
  return upgradeDataverseOperation({ connector, connection, id: noted ?? id, parameters });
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

/** Where nothing names the connector, the connection's key does: the designer derives one from the other. */
function connectorOf(host: JsonObject, key: string | undefined, connections: Map<string, FlowConnection>): string {
  const provider = textAt(host, "serviceProviderId");
  if (provider) return `builtin:${connectorNamed(provider)}`;
  return connectorNamed(textAt(host, "apiId") ?? connections.get(key ?? "")?.connector ?? key ?? "");
}
