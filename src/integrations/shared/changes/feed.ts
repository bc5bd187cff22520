import type { Json } from "../../../core/json.ts";
import type { EarlierActors } from "../../../core/merged-edits.ts";

interface Told {
  /** The item's own id, which becomes the event's subject. */
  id: string;
  actor?: string | undefined;
  occurredAt?: string | undefined;
  /** Only for a change that can also arrive another way, under the same id. */
  eventId?: string | undefined;
}

/** An item as it now is. Whether that is news is not for the feed to say. */
export interface Item extends Told {
  kind: "item";
  /** Differs whenever the item does. If it is a number or a time, a lower one than is known is passed over. */
  stamp: string;
  version?: string | undefined;
  /** Set by a feed whose versions can fall for good. A lower one that lasts is then parked, and not passed over. */
  readAt?: number | undefined;
  /** Who else has changed it since it was last seen, as far as the service tells. */
  earlierActors?(type: "created" | "updated"): EarlierActors;
  /** Lets a source that starts from now tell what has changed since it began its first listing. */
  modifiedAt?: number | undefined;
  /** Why it is to be parked. */
  defect?: string | undefined;
  /** Set if it has no id of its own, and `id` is made up. It is no subject, and is not missed once it is gone. */
  isAnonymous?: true | undefined;
  /** For a feed that gives outlines. Called only if this would become an event; gives undefined if the item is gone. */
  complete?(known: Known | undefined): Promise<Item | undefined>;
  /** Called only if it becomes an event. */
  body(type: "created" | "updated"): Json;
}

/** What a source remembers of an item. */
export interface Known {
  id: string;
  stamp: string;
  modifiedAt?: number | undefined;
  isAnonymous?: true | undefined;
  /** Set when the last listing lacked it. */
  wasMissed?: true;
  /** Set while reads give a lower stamp. `parked` is the last such stamp that became a dead letter. */
  fall?: { since: number; parked?: string } | undefined;
}

export interface Removal extends Told {
  kind: "removal";
}

export type Change = Item | Removal;

export interface Page {
  changes: Change[];
  /** Where to go on once these changes, and all before them, are stored. */
  cursor?: string | undefined;
}

/** A collection that can say what it holds, and perhaps what has changed. */
export interface Feed {
  /** Tells it from any other. When a source is pointed elsewhere, it forgets its cursor and what it knew. */
  address: string;
  /** The settings whose change can make many of its items news at once. */
  scope?: unknown;
  /**
   * The changes since the cursor or, without one, every item. It ends only when it has given them all: else it rejects
   * with a problem, which is `cursorExpired()` if the cursor is of no more use. A feed may never give a cursor.
   */
  read(cursor: string | undefined): AsyncIterable<Page>;
  /** Whether a listing can skip an item while others shift between its pages. */
  mayOverlook?: boolean;
  /** The event for an item that is gone, whether the feed said so or a listing lacked it. */
  removal(id: string): { body: Json };
  /** The id of that event for an item that a listing lacked, if its removal can also arrive another way. */
  removalId?(id: string): Promise<string>;
}
