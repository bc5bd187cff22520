import { asName, member } from "../../../core/json.ts";
import type { PastEvent, SourceContext } from "../../../core/source.ts";
import type { Change, Feed, Item } from "../../shared/changes/feed.ts";
import { sharedIds } from "./body.ts";

/** Below every version, so that it is news only of a row that was not known. */
const CREATION_STAMP = "0";

/** The same feed, with each change under the id that the webhook gives it. */
export function reconciling(feed: Feed, context: SourceContext): Feed {
  return {
    ...feed,
    async *read(cursor) {
      for await (const page of feed.read(cursor)) {
        const changes: Change[] = [];
        for (const change of page.changes) changes.push(...(await shared(change, cursor !== undefined, context)));
        yield { ...page, changes };
      }
    },
    removalId: (row) => deletionId(row, context),
  };
}

/**
 * A deletion has no version, and a row can be restored and deleted again. So each deletion after the first is named
 * for the event that showed the row to be back. A message gives its time, which keeps a late one with its own deletion.
 */
export async function deletionId(row: string, context: SourceContext, occurredAt?: string): Promise<string> {
  const deletedAt = occurredAt === undefined ? Number.POSITIVE_INFINITY : Date.parse(occurredAt);
  for (let id = sharedIds.ofDeletion(row); ; ) {
    const [deletion, ...later] = await context.eventsFrom(id, row);
    const comeback = deletion && later.find((event) => timeOf(event) > timeOf(deletion));
    if (!comeback || timeOf(comeback) > deletedAt) return id;
    id = sharedIds.ofDeletion(row, comeback.seq);
  }
}

function timeOf({ occurredAt, receivedAt }: PastEvent): number {
  return occurredAt === null ? receivedAt : Date.parse(occurredAt);
}

/** In a listing, a row that is not known need not be new. */
async function shared(change: Change, isDelta: boolean, context: SourceContext): Promise<Change[]> {
  if (change.kind === "removal") return [{ ...change, eventId: await deletionId(change.id, context) }];
  const item = { ...change, eventId: sharedIds.ofVersion(change.id, change.stamp) };
  return isDelta ? [...earlierCreation(item), item] : [item];
}

/** A row that was made and then changed between two reads is two changes, and the webhook may have brought either. */
function earlierCreation(item: Item): Item[] {
  const createdOn = asName(member(item.body("created"), "createdon"));
  if (createdOn === undefined || createdOn === item.occurredAt) return [];
  return [{ ...item, stamp: CREATION_STAMP, eventId: sharedIds.ofCreation(item.id), occurredAt: createdOn }];
}
