// The idempotency keys in a flow: the values by which a receiver can tell a repeat from new work.
import type { Json } from "../../../core/json.ts";
import { onceflowField, onceflowOperationOf, requestOf } from "../../../wdl/connectors/requests.ts";
import { accessOf } from "../../../wdl/connectors/tables.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { objectAt, valueAt } from "../../../wdl/definitions/values.ts";

interface StepKey {
  kind: "claim" | "event" | "header" | "message" | "alternate" | "column";
  /** What a finding's message calls the key, in the words of Power Automate's designer. */
  label: string;
  template: Json;
}

const KEY_HEADER = /idempoten|^repeatability-request-id$|^paypal-request-id$/i;

/** A flow's definition does not show a table's unique indexes, so a unique column is guessed from its name. */
const KEY_COLUMN = /(?:idempotency|dedup\w*|business|unique|event|message|lock|row)_?key$|idempot|dedup/i;
const EVENT_COLUMN = /(?:^|_)(?:key|(?:event|message)_?id)$/i;
const CONTROL_TABLE = /processed|ledger|idempot|dedup|(?<![bc])lock|claim|inbox|control/i;

/** Matches an alternate key such as `cr1_key='A-17'`, given in place of a row's id. */
const ALTERNATE_KEY = /\w=/;

export function keyOf(step: Step, flow: Flow): StepKey | undefined {
  const operation = onceflowOperationOf(step);
  if (operation === "ClaimEffect") return keyIn("claim", "key", onceflowField(step, "key"));
  if (operation === "SendEvent") return keyIn("event", "event ID", onceflowField(step, "eventId"));
  return headerKey(step) ?? messageKey(step) ?? rowKey(step, flow);
}

export function isControlTable(name: string): boolean {
  return CONTROL_TABLE.test(name);
}

function headerKey(step: Step): StepKey | undefined {
  const headers = Object.entries(requestOf(step)?.headers ?? {});
  const [name, template] = headers.find(([header]) => KEY_HEADER.test(header)) ?? [];
  return keyIn("header", `${name} header`, template);
}

function messageKey({ operation, inputs }: Step): StepKey | undefined {
  if (!operation?.connector.includes("servicebus")) return undefined;
  const message = { ...objectAt(inputs, "body"), ...objectAt(operation.parameters, "message") };
  const id = valueAt(operation.parameters, "message/MessageId") ?? valueAt(message, "MessageId");
  return keyIn("message", "Message Id", id);
}

function rowKey(step: Step, flow: Flow): StepKey | undefined {
  const access = accessOf(step, flow);
  if (access?.verb === "upsert" && typeof access.row === "string" && ALTERNATE_KEY.test(access.row)) {
    return keyIn("alternate", "alternate key", access.row);
  }
  if (access?.verb !== "create") return undefined;
  const names = isControlTable(access.table.name) ? [KEY_COLUMN, EVENT_COLUMN] : [KEY_COLUMN];
  const columns = Object.entries(access.columns ?? {});
  const [column, template] = columns.find(([one]) => names.some((name) => name.test(one))) ?? [];
  return keyIn("column", `column ${column}`, template);
}

function keyIn(kind: StepKey["kind"], label: string, template: Json | undefined): StepKey | undefined {
  return template ? { kind, label, template } : undefined;
}
