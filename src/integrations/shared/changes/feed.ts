// What a source has to provide so that the changes of a collection, such as a table or a mailbox, become events.
import { z } from "zod";
import type { Json } from "../../../core/json.ts";
import type { EarlierActors } from "../../../core/merged-edits.ts";
import { duration } from "../../../core/settings.ts";
import { askingStartKey, type StartSetting, startKey } from "../first-listing.ts";

/** A collection that can list its items, and perhaps also say what has changed since a cursor. */
export interface ChangeFeed {
  /** Identifies the collection. When the address changes, the source forgets its cursor and its known items. */
  address: string;
  /** The settings whose change can bring many more items into view, such as a filter. */
  scope?: unknown;
  /**
   * Gives the changes since the cursor or, without a cursor, every item. It either gives them all or rejects with a
   * problem, whose code is `cursor-expired` if the cursor is no longer valid. Some feeds never give a cursor.
   */
  read(cursor: string | undefined): AsyncIterable<FeedPage>;
  /** Whether a listing can skip an item, because other items shift between its pages while it is read. */
  mayOverlook?: boolean;
  /** The body of the event for a deleted item, whether the feed reported the deletion or a listing lacked the item. */
  removal(id: string): { body: Json };
  /** The event id for an item that a listing lacked. Only for a feed whose deletions can also arrive another way. */
  removalId?(id: string): Promise<string>;
}

export interface FeedPage {
  changes: FeedChange[];
  /** Where the next read begins, once these changes and all before them are stored. */
  cursor?: string | undefined;
}

export type FeedChange = FeedItem | FeedRemoval;

interface ChangeFields {
  /** The item's own id, which becomes the event's subject. */
  id: string;
  actor?: string | undefined;
  occurredAt?: string | undefined;
  /** Set only for a change that can also arrive another way, such as by webhook, under the same event id. */
  eventId?: string | undefined;
}

export interface FeedRemoval extends ChangeFields {
  kind: "removal";
}

/** An item in its present state. The tracker, not the feed, decides whether it has changed. */
export interface FeedItem extends ChangeFields {
  kind: "item";
  /** Changes whenever the item does. If stamps are numbers or times, a stamp below the known one is ignored. */
  stamp: string;
  version?: string | undefined;
  /** Set by a feed whose versions can go down for good. A lower version that persists then becomes a dead letter. */
  readAt?: number | undefined;
  /** Who else has changed the item since it was last seen, as far as the service tells. */
  earlierActors?(type: "created" | "updated"): EarlierActors;
  /** Lets a source with `start: now` tell which items have changed since its first listing began. */
  modifiedAt?: number | undefined;
  /** If set, the item's event becomes a dead letter with this explanation. */
  defect?: string | undefined;
  /** Set if the item has no id of its own, and `id` is made up. Then it has no subject, and no deletion event. */
  isAnonymous?: true | undefined;
  /**
   * Fetches the whole item, for a feed that lists only a few fields of each. It is called only for an item that would
   * become an event, and gives undefined if the item is gone.
   */
  complete?(known: KnownItem | undefined): Promise<FeedItem | undefined>;
  /** Called only if the item becomes an event. */
  body(type: "created" | "updated"): Json;
}

/** What a source remembers of an item, as a stored note. */
export interface KnownItem {
  id: string;
  stamp: string;
  modifiedAt?: number | undefined;
  isAnonymous?: true | undefined;
  /** Set if the last listing lacked the item. */
  wasMissed?: true;
  /** Set while reads give a stamp below the known one. `parked` is the last such stamp that became a dead letter. */
  fall?: { since: number; parked?: string } | undefined;
}

export interface ChangeSettings {
  every: number;
  start?: StartSetting;
  deletes: boolean;
  /** False if only a new item makes an event, and later changes to the item do not. */
  updates?: boolean;
}

/** The keys that every source which follows a feed has in its settings. */
export function changeKeys(defaults: Omit<ChangeSettings, "every"> & { every: string }) {
  return {
    every: duration.prefault(defaults.every).describe("How long to wait between reads, unless a notice comes."),
    start: defaults.start ? startKey.default(defaults.start) : askingStartKey,
    deletes: z.boolean().default(defaults.deletes).describe("Whether an item that is gone becomes an event."),
  };
}
