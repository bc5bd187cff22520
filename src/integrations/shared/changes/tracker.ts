import { digest } from "../../../core/crypto.ts";
import type { IncomingEvent } from "../../../core/event.ts";
import { earlierActorsHeader } from "../../../core/merged-edits.ts";
import { Payload } from "../../../core/payload.ts";
import type { Note, Watch } from "../../../core/watch.ts";
import { sortableVersion } from "../../../wdl/rows/versions.ts";
import { FirstListing, type HeldItems } from "../first-listing.ts";
import { commitNotes, inBatches, singleNote } from "../notes.ts";
import type { ChangeFeed, ChangeSettings, FeedChange, FeedItem, KnownItem } from "./feed.ts";

const KNOWN_NOTE = "item";
const POSITION_NOTE = "position";
const CHANGES_PER_COMMIT = 250;
/** Compares the numbers in two texts one by one, as the parts of a version are compared. */
const BY_PARTS = new Intl.Collator("en", { numeric: true });
/** A version that stays below the known one for longer than this is unlikely to come from a lagging replica. */
const MAX_REPLICA_LAG_MS = 600_000;
const VERSION_FELL =
  "Its version has stayed below one that was read before. Reprocess it if it is a change, and else discard it. " +
  "If versions can fall, make the source's version text, or leave it out.";

interface FeedPosition {
  address: string;
  cursor?: string | undefined;
  /** Only in format 1 of the store, where it is set until the first listing with `start: now` has ended. */
  silentBefore?: number | undefined;
  /** Numbers the events, so that an item which returns to an earlier state does not repeat an event id. */
  count: number;
}

type ChangeEventType = "created" | "updated" | "deleted";

/**
 * What a change leads to: an event of that type, or else
 * - `noted`: the change is remembered, and makes no event.
 * - `seen`: an item that the last listing lacked is still there.
 * - `none`: nothing is new.
 */
type ChangeEffect = ChangeEventType | "noted" | "seen" | "none";

/** Compares what a feed gives with the known items, and commits the events and the updated notes together. */
export class ChangeTracker {
  readonly firstListing: FirstListing;
  readonly #feed: ChangeFeed;
  readonly #watch: Watch;
  readonly #settings: ChangeSettings;
  readonly #position: FeedPosition;

  private constructor(
    feed: ChangeFeed,
    watch: Watch,
    settings: ChangeSettings,
    first: FirstListing,
    position: FeedPosition,
  ) {
    this.firstListing = first;
    this.#feed = feed;
    this.#watch = watch;
    this.#settings = settings;
    this.#position = position;
  }

  static async load(feed: ChangeFeed, watch: Watch, settings: ChangeSettings, now: number): Promise<ChangeTracker> {
    const { address, scope } = feed;
    const stored = await watch.note<FeedPosition>(POSITION_NOTE, POSITION_NOTE);
    const kept = stored?.address === address ? stored : undefined;
    const legacy = kept && { at: kept.silentBefore ?? now, isOver: kept.silentBefore === undefined };
    const first = await FirstListing.load(watch, { address, scope, start: settings.start }, now, async () => legacy);

    // The cursor is dropped after a change of scope: only a whole listing shows the items that have come into view.
    const cursor = first.isOver ? kept?.cursor : undefined;
    const tracker = new ChangeTracker(feed, watch, settings, first, { address, cursor, count: stored?.count ?? 0 });
    if (!kept) for await (const items of tracker.knownItems()) await watch.commit([], items.map(forgetNote));
    if (!kept || kept.cursor !== cursor) await watch.commit([], [tracker.#positionNote()]);
    return tracker;
  }

  get cursor(): string | undefined {
    return this.#position.cursor;
  }

  knownItems(): AsyncGenerator<KnownItem[]> {
    return inBatches(this.#watch.notes<KnownItem>(KNOWN_NOTE));
  }

  /** Begins to hold back a listing's new items. Gives undefined unless an operator may have to be asked about them. */
  holdItems(): Promise<HeldItems<FeedItem> | undefined> {
    return this.firstListing.holdItems((item: FeedItem) => knownNote(knownAs(item)));
  }

  /** Those of the changes that are new or updated items. Nothing is stored. */
  async changedItemsAmong(changes: FeedChange[]): Promise<FeedItem[]> {
    const changed: FeedItem[] = [];
    for await (const items of inBatches(changes.filter((change) => change.kind === "item"))) {
      const known = await this.#loadKnown(items);
      changed.push(...items.filter((item) => isEvent(effectOf(item, known.get(item.id), undefined))));
    }
    return changed;
  }

  /** Commits the changes in batches. The cursor is stored with the last batch. */
  async commit(changes: FeedChange[], cursor = this.cursor): Promise<void> {
    for (let start = 0; start === 0 || start < changes.length; start += CHANGES_PER_COMMIT) {
      const end = start + CHANGES_PER_COMMIT;
      await this.#commitBatch(changes.slice(start, end), end >= changes.length ? cursor : this.cursor);
    }
  }

  markMissed(items: KnownItem[]): Promise<void> {
    const notes = items.map((item) => knownNote({ ...item, wasMissed: true }));
    return commitNotes(this.#watch, notes);
  }

  async endListing(cursor: string | undefined): Promise<void> {
    await this.firstListing.end();
    await this.#commitBatch([], cursor);
  }

  #loadKnown(changes: FeedChange[]): Promise<Map<string, KnownItem>> {
    const ids = changes.map(({ id }) => id);
    return this.#watch.notesAt<KnownItem>(KNOWN_NOTE, ids);
  }

  async #commitBatch(changes: FeedChange[], cursor: string | undefined): Promise<void> {
    const known = await this.#loadKnown(changes);
    const events: IncomingEvent[] = [];
    const notes: Note[] = [];
    function remember(item: KnownItem): void {
      known.set(item.id, item);
      notes.push(knownNote(item));
    }

    for (const given of changes) {
      const before = known.get(given.id);
      const { change, effect } = await this.#classify(given, before);
      if (change.kind === "removal") {
        if (effect === "none") continue;
        known.delete(change.id);
        notes.push(forgetNote(change));
        if (isEvent(effect) && this.#settings.deletes) events.push(this.#eventOf(change, effect));
      } else if (effect !== "none") {
        remember(knownAs(change, effect === "seen" ? before : undefined));
        if (isEvent(effect)) events.push(this.#eventOf(change, effect));
      } else {
        const updated = before && trackVersionFall(change, before);
        if (updated) remember(updated);
        if (updated?.fall?.parked) events.push(this.#eventOf({ ...change, defect: VERSION_FELL }, "updated"));
      }
    }
    if (notes.length === 0 && cursor === this.cursor) return;
    this.#position.cursor = cursor;
    await this.#watch.commit(events, [...notes, this.#positionNote()]);
  }

  /** An item that has to be fetched whole is classified again, since it may have changed once more in between. */
  async #classify(
    change: FeedChange,
    known: KnownItem | undefined,
  ): Promise<{ change: FeedChange; effect: ChangeEffect }> {
    const effect = effectOf(change, known, this.firstListing.silentBefore);
    if (effect === "updated" && this.#settings.updates === false) return { change, effect: "none" };
    if (change.kind === "removal" || !change.complete || !isEvent(effect)) return { change, effect };
    const whole = await change.complete(known);
    return whole ? this.#classify(whole, known) : { change, effect: "none" };
  }

  #eventOf(change: FeedChange, type: ChangeEventType): IncomingEvent {
    const { id, actor, occurredAt } = change;
    const item = change.kind === "item" ? change : undefined;
    const itemType = type === "created" ? type : "updated";
    const body = item ? item.body(itemType) : this.#feed.removal(id).body;
    const eventId = change.eventId ?? eventIdOf(change, ++this.#position.count);
    return {
      payload: Payload.ofJson(body),
      headers: earlierActorsHeader(item?.earlierActors?.(itemType)),
      queries: {},
      defect: item?.defect,
      fields: { eventId, type, subject: item?.isAnonymous ? undefined : id, version: item?.version, actor, occurredAt },
    };
  }

  #positionNote(): Note {
    return singleNote(POSITION_NOTE, { ...this.#position });
  }
}

/** An unknown item that was last modified before `silentBefore` is remembered, and makes no event. */
function effectOf(change: FeedChange, known: KnownItem | undefined, silentBefore: number | undefined): ChangeEffect {
  if (change.kind === "removal" && known?.isAnonymous) return "noted";
  // An `eventId` means that changes also arrive another way, so routes may have seen an item that this feed never gave.
  if (change.kind === "removal") return known || change.eventId !== undefined ? "deleted" : "none";
  if (!known) return silentBefore !== undefined && (change.modifiedAt ?? 0) < silentBefore ? "noted" : "created";
  if (change.stamp !== known.stamp && !isEarlier(change.stamp, known.stamp)) return "updated";
  return known.wasMissed ? "seen" : "none";
}

function isEvent(effect: ChangeEffect): effect is ChangeEventType {
  return effect === "created" || effect === "updated" || effect === "deleted";
}

/** Whether a stamp is surely older than another, as when a lagging replica gives a version that is out of date. */
function isEarlier(stamp: string, than: string): boolean {
  const [one, other] = [sortableVersion(stamp), sortableVersion(than)];
  if (one === null || other === null || one[0] !== other[0] || one > other) return false;
  // 1.10 is below 1.9 as a number, but later as a version. In doubt, a repeated event is better than a lost one.
  return one.startsWith("t") || BY_PARTS.compare(stamp, than) <= 0;
}

/**
 * Gives the item's new note if its version has just fallen below the known one, has stayed there long enough to become
 * a dead letter, or has come back up. Otherwise gives undefined.
 */
function trackVersionFall({ stamp, readAt }: FeedItem, known: KnownItem): KnownItem | undefined {
  const { fall } = known;
  if (readAt === undefined || (stamp === known.stamp && !fall)) return undefined;
  if (sortableVersion(stamp) === sortableVersion(known.stamp)) return fall && { ...known, fall: undefined };
  if (!fall) return { ...known, fall: { since: readAt } };
  const isDue = readAt - fall.since >= MAX_REPLICA_LAG_MS && fall.parked !== stamp;
  return isDue ? { ...known, fall: { ...fall, parked: stamp } } : undefined;
}

/** Given `unchanged`, the stamp and the time that were known before are kept. */
function knownAs(item: FeedItem, unchanged?: KnownItem): KnownItem {
  const { stamp, modifiedAt } = unchanged ?? item;
  return { id: item.id, stamp, modifiedAt, isAnonymous: item.isAnonymous };
}

/** The hash is needed since a restored store counts the same numbers again, and two changes must not share an id. */
function eventIdOf(change: FeedChange, count: number): string {
  const state = JSON.stringify([change.id, change.kind === "item" ? change.stamp : null]);
  return `${count}-${digest(state).slice(0, 16)}`;
}

function knownNote(item: KnownItem): Note {
  return { kind: KNOWN_NOTE, key: item.id, value: item };
}

function forgetNote({ id }: { id: string }): Note {
  return { kind: KNOWN_NOTE, key: id, value: null };
}
