// Dataverse has had three connectors. The operations of the older two are given in the current one's terms.
import type { Json, JsonObject } from "../../core/json.ts";
import type { Operation } from "../definitions/model.ts";
import { valueAt } from "../definitions/values.ts";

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
const DATAVERSE_MESSAGES = ["New", "Deleted", "Updated", "Changed"];

export function upgradeDataverseOperation(operation: Operation): Operation {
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

/** The older triggers name the entity set, and the current one the table. */
function singular(set: Json): Json {
  return typeof set === "string" ? set.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|s$/, "") : set;
}
