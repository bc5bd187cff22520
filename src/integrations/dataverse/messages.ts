// Reads the message that a Dataverse webhook posts, and makes its event. The message is an "execution context" in
// .NET's JSON. It can hold "images": copies of the row from before the operation (pre) and after it (post).

import { digest } from "../../core/crypto.ts";
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import { asName, isJsonObject, type Json, type JsonObject, member } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { listAt } from "../../wdl/definitions/values.ts";
import { asGuid, asVersion, LOGICAL_NAME, lookupPropertyName, versionOf } from "./client.ts";
import { SDK_MESSAGES, triggerBodyOf } from "./source.ts";

const TRUNCATED_HEADER = "x-ms-dynamics-msg-size-exceeded";
/**
 * A post-image (a copy of the row after the operation) that Dataverse adds unasked. It holds little but the row's name.
 */
const AUTOMATIC_IMAGE = "AsynchronousStepPrimaryName";
/** A time as .NET writes it, such as `/Date(1700000000000+0100)/`. The number is in UTC, so the offset is ignored. */
const DOT_NET_DATE = /^\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\/$/;
const EVENT_TYPES = new Map<string, string>(Object.entries(SDK_MESSAGES).map(([type, name]) => [name, type]));

/** What an execution context says about one operation. */
export interface DataverseMessage {
  /** The operation's name, such as `Create`. */
  name: string;
  table: string;
  /** Undefined for an operation that is not about a single row, such as `Associate`. */
  rowId: string | undefined;
  /** The same each time that Dataverse repeats this message, and different for any other message. */
  operationId: string;
  /** As much of the row as the message holds, with the Web API's names and values. */
  columns: JsonObject;
  /** The row's version after the operation, if the message has a copy of the row (a post-image) that includes it. */
  version: string | undefined;
  /** Whether Dataverse left out the row's content, because the message was too large. */
  isTruncated: boolean;
  actor: string | undefined;
  occurredAt: string | undefined;
  correlationId: string | undefined;
}

/** The result of reading a message's row from Dataverse. `why` is one or more sentences for an operator. */
export type RowReadResult = { kind: "row"; row: JsonObject } | { kind: "gone" | "failed"; why: string };

/** Throws a problem if the body is not an execution context. */
export function readDataverseMessage({ payload, headers }: Trigger): DataverseMessage {
  const context = payload.isJson ? payload.value : null;
  const name = asName(member(context, "MessageName"));
  const table = asName(member(context, "PrimaryEntityName"));
  if (!name || !table || !LOGICAL_NAME.test(table)) throw notAMessage();

  const inputs = readDictionary(member(context, "InputParameters"));
  const target = inputs.get("Target");
  const rowId = asGuid(member(context, "PrimaryEntityId")) ?? asGuid(member(target, "Id"));
  // Only a webhook registered as asynchronous sends an operation id. Otherwise the body's digest stands in for it.
  const operation = asGuid(member(context, "OperationId")) ?? digest(payload.bytes);
  return {
    name,
    table,
    rowId,
    ...rowStateOf(context, target),
    operationId: [operation, name, rowId ?? table].join(":"),
    isTruncated: headers[TRUNCATED_HEADER] !== undefined || inputs.size === 0,
    actor: asGuid(member(context, "InitiatingUserId")),
    occurredAt: asName(webApiValue(member(context, "OperationCreatedOn") ?? null)),
    correlationId: asGuid(member(context, "CorrelationId")),
  };
}

/** The message's event, with `operationId` as its id. If `read` holds the row, that replaces the message's columns. */
export function eventOfMessage(trigger: Trigger, message: DataverseMessage, read?: RowReadResult): IncomingEvent {
  const row = read?.kind === "row" ? read.row : undefined;
  const { name, rowId, table, actor, occurredAt, correlationId } = message;
  const columns = row ?? message.columns;
  // Add the row's id as `<table>id` unless a column already holds it, as `activityid` does in an activity table.
  const idColumn = rowId === undefined || Object.values(columns).includes(rowId) ? {} : { [`${table}id`]: rowId };
  const body = rowId ? triggerBodyOf(rowId, { ...idColumn, ...columns }, name) : { ...columns, SdkMessage: name };
  return {
    ...trigger,
    payload: Payload.ofJson(body),
    fields: {
      eventId: message.operationId,
      type: EVENT_TYPES.get(name) ?? name,
      subject: rowId,
      version: row ? versionOf(row) : message.version,
      actor,
      occurredAt,
      correlationId,
    },
    defect: read && read.kind !== "row" ? `Dataverse cut this message down. ${read.why}` : undefined,
  };
}

/**
 * The row after the operation. `target` has the columns that the operation wrote, and the context's images are copies
 * of the row from before and after it.
 */
function rowStateOf(context: Json, target: Json | undefined): Pick<DataverseMessage, "columns" | "version"> {
  const preImages = readDictionary(member(context, "PreEntityImages"));
  const postImages = readDictionary(member(context, "PostEntityImages"));
  const before = mergeImages(preImages);
  const after = mergeImages(postImages, before);
  const hasPostImage = [...postImages.keys()].some((alias) => alias !== AUTOMATIC_IMAGE);
  // The `versionnumber` in `target` or in a pre-image is from before the operation, so it is left out.
  const { versionnumber: _, ...written } = { ...(hasPostImage ? {} : before), ...columnsOf(target, before) };
  const imageVersions = Array.from(postImages.values(), (image) => member(image, "RowVersion"));
  const version = [member(after, "versionnumber"), ...imageVersions].map(asVersion).find(Boolean);
  return { columns: { ...written, ...after }, version };
}

function mergeImages(images: Map<string, Json>, before?: JsonObject): JsonObject {
  return Object.fromEntries([...images.values()].flatMap((image) => Object.entries(columnsOf(image, before))));
}

/** .NET writes a dictionary as a list of `{ key, value }`. */
function readDictionary(list: Json | undefined): Map<string, Json> {
  return new Map(listAt(list).map((pair) => [asName(member(pair, "key")) ?? "", member(pair, "value") ?? null]));
}

/**
 * An entity's columns as the Web API gives them. A cleared lookup column looks like any other null, so a null is named
 * `_name_value` only if the row had that property `before`.
 */
function columnsOf(entity: Json | undefined, before: JsonObject = {}): JsonObject {
  const columns = Array.from(readDictionary(member(entity, "Attributes")), ([name, value]) => {
    const isLookup = value === null ? Object.hasOwn(before, lookupPropertyName(name)) : isReference(value);
    return [isLookup ? lookupPropertyName(name) : name, webApiValue(value)];
  });
  return Object.fromEntries(columns);
}

/** A value as .NET writes it, turned into the value that the Web API would give. */
function webApiValue(value: Json): Json {
  if (typeof value === "string") return isoDateOf(value) ?? value;
  if (Array.isArray(value)) return isChoices(value) ? value.map(webApiValue).map(asName).join(",") : value;
  if (!isJsonObject(value)) return value;
  if (isReference(value)) return member(value, "Id") ?? null;

  const entities = member(value, "Entities");
  if (Array.isArray(entities)) return entities.map((entity) => columnsOf(entity));
  // .NET wraps a choice, an amount of money and a "managed property" as `{ Value: … }`.
  const wrapped = member(value, "Value");
  return wrapped === undefined ? value : wrapped;
}

function isReference(value: Json): boolean {
  return member(value, "Id") !== undefined && member(value, "Attributes") === undefined;
}

function isChoices(values: Json[]): boolean {
  return values.every((value) => member(value, "Value") !== undefined);
}

function isoDateOf(text: string): string | undefined {
  const ms = DOT_NET_DATE.exec(text)?.[1];
  return ms === undefined ? undefined : new Date(Number(ms)).toISOString().replace(".000Z", "Z");
}

function notAMessage(): Problem {
  return new Problem({
    code: "not-a-dataverse-message",
    status: 400,
    problem: "This source takes Dataverse's messages, and the body is not JSON with MessageName and PrimaryEntityName.",
    mend: "Send it from a webhook that is registered in Dataverse, or remove the source's format.",
  });
}
