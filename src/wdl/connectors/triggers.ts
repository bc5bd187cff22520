// Which table a trigger watches, and which changes fire the trigger.
import type { Json } from "../../core/json.ts";
import { type ConnectorOperation, type Flow, isOneOf, type Step } from "../definitions/model.ts";
import { staticText } from "../definitions/static-text.ts";
import { listAt, valueAt } from "../definitions/values.ts";
import { type ConnectorTable, tableOf } from "./tables.ts";

export type ChangeKind = "create" | "update" | "delete";

/** The changes to rows that fire a trigger. */
export interface TableWatch {
  /** Undefined if the table's name was left blank. */
  table: ConnectorTable | undefined;
  changes: ChangeKind[];
  /** In lower case. An update fires the trigger only if it writes one of these columns. If empty, any column does. */
  columns: string[];
  /** An OData filter. A part that only a run can tell stays as `@{expression}`. */
  rowFilter: string | undefined;
}

const BY_DATAVERSE_MESSAGE = new Map<string, ChangeKind[]>([
  ["1", ["create"]],
  ["2", ["delete"]],
  ["3", ["update"]],
  ["4", ["create", "update"]],
  ["5", ["create", "delete"]],
  ["6", ["update", "delete"]],
  ["7", ["create", "update", "delete"]],
]);

/** The changes that a polling trigger fires on, by its operation id or, if no id is known, by the end of its path. */
const POLLING_TRIGGERS: [id: RegExp, changes: ChangeKind[]][] = [
  [/OnNew(?:File)?Items|whenARowIsInserted/i, ["create"]],
  [/On(?:Updated|Changed)(?:File)?Items/i, ["create", "update"]],
  [/whenARowIsUpdated/i, ["update"]],
  [/OnDeleted(?:File)?Items|whenARowIsDeleted/i, ["delete"]],
];

/** Undefined for a trigger that watches no table, list or library. */
export function watchOf({ operation }: Step, flow: Flow): TableWatch | undefined {
  const changes = operation && changesOf(operation, flow);
  if (!operation || !changes) return undefined;
  const text = (key: string) => staticText(valueAt(operation.parameters, key), flow).trim();
  const columns = text("subscriptionRequest/filteringattributes").toLowerCase();
  return {
    table: tableOf(operation, flow),
    changes,
    columns: columns.match(/[^\s,]+/g) ?? [],
    rowFilter: text("subscriptionRequest/filterexpression") || text("$filter") || undefined,
  };
}

/** The templates of a trigger's conditions, which must all hold. Blank conditions are left out. */
export function conditionsOf(trigger: Step): Json[] {
  return listAt(trigger.json, "conditions").flatMap((condition) => valueAt(condition, "expression") || []);
}

/**
 * Whether a trigger polls at intervals. A notification trigger has a recurrence too, but only to renew its
 * subscription.
 */
export function polls({ type, json }: Step): boolean {
  const canPoll = isOneOf(type, ["OpenApiConnection", "ApiConnection", "ServiceProvider", "Http"]);
  return canPoll && valueAt(json, "recurrence") !== undefined;
}

function changesOf({ id, parameters }: ConnectorOperation, flow: Flow): ChangeKind[] | undefined {
  const message = valueAt(parameters, "subscriptionRequest/message");
  if (message !== undefined) return BY_DATAVERSE_MESSAGE.get(staticText(message, flow));
  return POLLING_TRIGGERS.find(([pattern]) => pattern.test(id))?.[1];
}
