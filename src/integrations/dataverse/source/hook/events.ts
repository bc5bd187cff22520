// Decides what events a message makes, given what a read of its row has shown.

import type { IncomingEvent, Trigger } from "../../../../core/event.ts";
import { asName, type JsonObject, member, writeJson } from "../../../../core/json.ts";
import { Payload } from "../../../../core/payload.ts";
import { isStoredAlike } from "../../../../wdl/rows/dataverse-values.ts";
import { lookupName, versionOf } from "../../client/rows.ts";
import { SDK_MESSAGES, sharedIds, triggerBodyOf } from "../body.ts";
import type { Message } from "./message.ts";

/** `why` is in whole sentences. */
export type Reading = { kind: "row"; row: JsonObject } | { kind: "gone" | "failed"; why: string };

const TYPES = new Map<string, string>(Object.entries(SDK_MESSAGES).map(([type, name]) => [name, type]));
const UNMATCHED =
  "The message has no version and its row could not be read, so reconciliation brings the row as another event. " +
  "Discard this one if that event's job has done its work, and else reprocess it.";

/** Whether the message leaves a row that can be read. */
export function writesRow({ name }: Message): boolean {
  return name === SDK_MESSAGES.created || name === SDK_MESSAGES.updated;
}

/** The event under the operation's id. `reading` completes a message that was cut down. */
export function eventOf(trigger: Trigger, message: Message, reading?: Reading): IncomingEvent {
  const row = reading?.kind === "row" ? reading.row : undefined;
  const { name, rowId, table, actor, occurredAt, correlationId } = message;
  const columns = row ?? message.columns;
  // The id's column is named after the table, except in an activity, whose columns then hold it already.
  const own = rowId === undefined || Object.values(columns).includes(rowId) ? {} : { [`${table}id`]: rowId };
  const body = rowId ? triggerBodyOf(rowId, { ...own, ...columns }, name) : { ...columns, SdkMessage: name };
  return {
    ...trigger,
    payload: new Payload(Buffer.from(writeJson(body)), "application/json", body),
    fields: {
      eventId: message.operationId,
      type: TYPES.get(name) ?? name,
      subject: rowId,
      version: row ? versionOf(row) : message.version,
      actor,
      occurredAt,
      correlationId,
    },
    defect: reading && reading.kind !== "row" ? `Dataverse cut this message down. ${reading.why}` : undefined,
  };
}

/** The events of a message whose change is also found by change tracking. The first is the message's own. */
export function reconciledEvents(trigger: Trigger, message: Message, id: string, reading: Reading): IncomingEvent[] {
  const row = reading.kind === "row" ? reading.row : undefined;
  const isCurrent = row !== undefined && isStateAfter(message, row);
  // An event that takes a version's id stands for every change up to it, so it carries the whole row if it can.
  const event = eventOf(trigger, message, isCurrent || message.isCutDown ? reading : undefined);
  if (message.isCutDown && reading.kind === "failed") {
    return [{ ...event, defect: undefined, withheld: `${event.defect} Reconciliation will bring the change.` }];
  }

  const version = isCurrent ? versionOf(row) : message.version;
  const creation = message.name === SDK_MESSAGES.created ? sharedIds.ofCreation(id) : undefined;
  if (version === undefined) {
    const overtaken = row && !message.isCutDown ? { version: justBelow(versionOf(row)) } : {};
    const comesAgain = reading.kind === "failed" ? `${UNMATCHED} ${reading.why}` : undefined;
    return [withFields({ ...event, comesAgain }, { eventId: creation ?? message.operationId, ...overtaken })];
  }

  const own = withFields(event, { eventId: sharedIds.ofVersion(id, version) });
  if (!creation) return [own];
  // Should the row change before the next read of changes, that will name its creation by this id.
  const withheld = "This notes that the row's creation has been seen, so that reconciliation does not repeat it.";
  return [own, { ...withFields(eventOf(trigger, { ...message, columns: {} }), { eventId: creation }), withheld }];
}

export function withFields(event: IncomingEvent, fields: IncomingEvent["fields"]): IncomingEvent {
  return { ...event, fields: { ...event.fields, ...fields } };
}

/** Whether the row is still as the message's operation left it. */
function isStateAfter({ version, isCutDown, columns, actor, occurredAt }: Message, row: JsonObject): boolean {
  if (version !== undefined) return version === versionOf(row);
  if (isCutDown) {
    const isLater = Date.parse(asName(member(row, "modifiedon")) ?? "") > Date.parse(occurredAt ?? "");
    return !isLater && [undefined, actor].includes(asName(member(row, "_modifiedby_value")));
  }
  return Object.entries(columns).every(([name, told]) => {
    const held = member(row, Object.hasOwn(row, name) ? name : lookupName(name));
    return held === undefined || isStoredAlike(told, held);
  });
}

/** All that is known of a change that has been overtaken, and enough for `dropStale`. */
function justBelow(version: string | undefined): string | undefined {
  return version && String(BigInt(version) - 1n);
}
