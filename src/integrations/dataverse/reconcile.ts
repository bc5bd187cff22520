// With `reconcile`, a change can arrive both as a webhook's message and through change tracking. Both ways give it the
// same event id, so whichever comes second is dropped as a duplicate.
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import { asName, type JsonObject, member } from "../../core/json.ts";
import type { PastEvent, SourceContext } from "../../core/source.ts";
import { isStoredAlike } from "../../wdl/rows/dataverse.ts";
import type { ChangeFeed, FeedChange, FeedItem } from "../shared/changes/feed.ts";
import { lookupName, versionOf } from "./client.ts";
import { type DataverseMessage, eventOfMessage, type RowReadResult } from "./messages.ts";
import { SDK_MESSAGES } from "./source.ts";

/** Lower than every version, so that an item with this stamp makes an event only if its row was not known. */
const CREATION_STAMP = "0";

const UNMATCHED_MESSAGE =
  "The message has no version and its row could not be read, so reconciliation brings the row as another event. " +
  "Discard this one if that event's job has done its work, and else reprocess it.";

const sharedIds = {
  ofVersion: (rowId: string, version: string) => `${rowId}:${version}`,
  /** For the creation of a row that has changed since, so that its first version cannot be known. */
  ofCreation: (rowId: string) => `${rowId}:created`,
  /** If the row was deleted before, `restoredSeq` is the number of the event that showed it to be restored. */
  ofDeletion: (rowId: string, restoredSeq?: number) =>
    `${rowId}:deleted${restoredSeq === undefined ? "" : `:${restoredSeq}`}`,
};

/** The events for a webhook's message about a row that was created or updated. The first is the message's own. */
export function reconciledEvents(
  trigger: Trigger,
  message: DataverseMessage,
  rowId: string,
  read: RowReadResult,
): IncomingEvent[] {
  const row = read.kind === "row" ? read.row : undefined;
  const isCurrent = row !== undefined && isUnchangedSince(message, row);
  // An event with a version's id replaces change tracking's event for that version, so it carries the whole row.
  const event = eventOfMessage(trigger, message, isCurrent || message.isTruncated ? read : undefined);
  if (message.isTruncated && read.kind === "failed") {
    return [
      {
        ...event,
        defect: undefined,
        filteredBecause: `${event.defect} Reconciliation will bring the change.`,
      },
    ];
  }

  const version = isCurrent ? versionOf(row) : message.version;
  const creationId = message.name === SDK_MESSAGES.created ? sharedIds.ofCreation(rowId) : undefined;
  if (version === undefined) {
    // The row has changed again. Any version below its current one lets `dropStale` tell that this change is older.
    const olderVersion = row && !message.isTruncated ? { version: versionBefore(versionOf(row)) } : {};
    const resentBecause = read.kind === "failed" ? `${UNMATCHED_MESSAGE} ${read.why}` : undefined;
    return [withFields({ ...event, resentBecause }, { eventId: creationId ?? message.operationId, ...olderVersion })];
  }

  const own = withFields(event, { eventId: sharedIds.ofVersion(rowId, version) });
  if (!creationId) return [own];
  // If the row changes before change tracking reads it, its creation comes under `creationId`, so that id is taken too.
  const marker = withFields(eventOfMessage(trigger, { ...message, columns: {} }), { eventId: creationId });
  const filteredBecause =
    "This notes that the row's creation has been seen, so that reconciliation does not repeat it.";
  return [own, { ...marker, filteredBecause }];
}

export function withFields(event: IncomingEvent, fields: IncomingEvent["fields"]): IncomingEvent {
  return { ...event, fields: { ...event.fields, ...fields } };
}

/** Whether the row is still as the message's operation left it. */
function isUnchangedSince(message: DataverseMessage, row: JsonObject): boolean {
  if (message.version !== undefined) return message.version === versionOf(row);
  if (message.isTruncated) {
    const isLater = Date.parse(asName(member(row, "modifiedon")) ?? "") > Date.parse(message.occurredAt ?? "");
    return !isLater && [undefined, message.actor].includes(asName(member(row, "_modifiedby_value")));
  }
  return Object.entries(message.columns).every(([name, written]) => {
    const stored = member(row, Object.hasOwn(row, name) ? name : lookupName(name));
    return stored === undefined || isStoredAlike(written, stored);
  });
}

function versionBefore(version: string | undefined): string | undefined {
  return version && String(BigInt(version) - 1n);
}

/** The change-tracking feed, with each change under the event id that a webhook's message about it gets. */
export function withSharedIds(feed: ChangeFeed, context: SourceContext): ChangeFeed {
  async function identify(change: FeedChange, isDelta: boolean): Promise<FeedChange[]> {
    if (change.kind === "removal") return [{ ...change, eventId: await deletionId(change.id, context) }];
    const item = { ...change, eventId: sharedIds.ofVersion(change.id, change.stamp) };
    // In a full listing, a row that is not known may be old, so no creation is reported for it.
    return isDelta ? [...earlierCreation(item), item] : [item];
  }

  return {
    ...feed,
    async *read(cursor) {
      for await (const page of feed.read(cursor)) {
        const changes: FeedChange[] = [];
        for (const change of page.changes) changes.push(...(await identify(change, cursor !== undefined)));
        yield { ...page, changes };
      }
    },
    removalId: (rowId) => deletionId(rowId, context),
  };
}

/** A row that was created and then updated between two reads is two changes, and the webhook may have missed either. */
function earlierCreation(item: FeedItem): FeedItem[] {
  const createdOn = asName(member(item.body("created"), "createdon"));
  if (createdOn === undefined || createdOn === item.occurredAt) return [];
  return [{ ...item, stamp: CREATION_STAMP, eventId: sharedIds.ofCreation(item.id), occurredAt: createdOn }];
}

/**
 * The event id of a row's deletion. A deletion has no version, and a row can be restored and deleted again, so each
 * deletion after the first is named after the event that showed the row to be restored. A webhook's message passes
 * `occurredAt`, so that a late message gets the id of the deletion that it is about, and not that of a later one.
 */
export async function deletionId(rowId: string, context: SourceContext, occurredAt?: string): Promise<string> {
  const deletedAt = occurredAt === undefined ? Number.POSITIVE_INFINITY : Date.parse(occurredAt);
  for (let id = sharedIds.ofDeletion(rowId); ; ) {
    const [deletion, ...later] = await context.eventsFrom(id, rowId);
    const restoration = deletion && later.find((event) => timeOf(event) > timeOf(deletion));
    if (!restoration || timeOf(restoration) > deletedAt) return id;
    id = sharedIds.ofDeletion(rowId, restoration.seq);
  }
}

function timeOf({ occurredAt, receivedAt }: PastEvent): number {
  return occurredAt === null ? receivedAt : Date.parse(occurredAt);
}
