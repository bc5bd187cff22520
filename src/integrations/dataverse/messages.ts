// Reads the message that a Dataverse webhook posts, an "execution context" as .NET writes it, and makes its event.

import { digest } from "../../core/crypto.ts";
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import { asName, isJsonObject, type Json, type JsonObject, member } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { listAt } from "../../wdl/definitions/values.ts";
import { asGuid, asVersion, LOGICAL_NAME, lookupName, versionOf } from "./client.ts";
import { SDK_MESSAGES, triggerBodyOf } from "./source.ts";

const TRUNCATED_HEADER = "x-ms-dynamics-msg-size-exceeded";
/** Dataverse adds this post-image by itself. It holds little but the row's name. */
const AUTOMATIC_IMAGE = "AsynchronousStepPrimaryName";
/** The milliseconds are in UTC, so the offset after them is ignored. */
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
  /** The row's version after the operation, if a post-image has it. */
  version: string | undefined;
  /** Whether Dataverse left out the row's content, because the message was too large. */
  isTruncated: boolean;
  actor: string | undefined;
  occurredAt: string | undefined;
  correlationId: string | undefined;
}

/** What came of reading a message's row from Dataverse. `why` is in whole sentences. */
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
  // Only an asynchronous step has an operation id. A synchronous step's message is identified by its bytes.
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

/** The message's event, whose id is the operation's. A row in `read` replaces the message's columns. */
export function eventOfMessage(trigger: Trigger, message: DataverseMessage, read?: RowReadResult): IncomingEvent {
  const row = read?.kind === "row" ? read.row : undefined;
  const { name, rowId, table, actor, occurredAt, correlationId } = message;
  const columns = row ?? message.columns;
  // The id's column is `<table>id`, except in an activity table, whose columns then hold the id already.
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

/** The row after the operation, from the operation's target and the images of the row before and after it. */
function rowStateOf(context: Json, target: Json | undefined): Pick<DataverseMessage, "columns" | "version"> {
  const preImages = readDictionary(member(context, "PreEntityImages"));
  const postImages = readDictionary(member(context, "PostEntityImages"));
  const before = mergeImages(preImages);
  const after = mergeImages(postImages, before);
  const hasPostImage = [...postImages.keys()].some((alias) => alias !== AUTOMATIC_IMAGE);
  // The version in the target or in a pre-image is the one from before the operation, so it is left out.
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

/** A cleared lookup looks like any other null, so it gets a lookup's name only if the row `before` had that lookup. */
function columnsOf(entity: Json | undefined, before: JsonObject = {}): JsonObject {
  const columns = Array.from(readDictionary(member(entity, "Attributes")), ([name, value]) => {
    const isLookup = value === null ? Object.hasOwn(before, lookupName(name)) : isReference(value);
    return [isLookup ? lookupName(name) : name, webApiValue(value)];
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
  // A choice, an amount of money and a managed property each wrap one value.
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
