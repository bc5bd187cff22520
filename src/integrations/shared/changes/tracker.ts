import { hash } from "node:crypto";
import type { IncomingEvent } from "../../../core/event.ts";
import { type Json, writeJson } from "../../../core/json.ts";
import { type EarlierActors, earlierActorsHeader } from "../../../core/merged-edits.ts";
import { Payload } from "../../../core/payload.ts";
import type { Note, Watch } from "../../../core/watch.ts";
import { FirstListing, type Survey } from "../first-listing.ts";
import { inBatches } from "../notes.ts";
import type { Change, Feed, Item, Known } from "./feed.ts";
import { afterFall, type EventType, FALLEN, isEvent, type News, newsOf } from "./news.ts";
import type { ChangeSettings } from "./settings.ts";

const KNOWN_NOTE = "item";
const POSITION_NOTE = "position";
const CHANGES_PER_COMMIT = 250;

interface Position {
  address: string;
  cursor?: string | undefined;
  /** Only in format 1 of the store: set until the first listing has ended, for a source that starts from now. */
  silentBefore?: number | undefined;
  /** Numbers the events, so that an item which returns to an earlier state makes no duplicate. */
  count: number;
}

/** What an event says besides its subject, actor and time. */
interface Content extends Pick<Item, "version" | "defect"> {
  body: Json;
  earlierActors?: EarlierActors | undefined;
}

/** Compares what a feed gives with what is known, and commits the differences together with the new knowledge. */
export class Tracker {
  readonly firstListing: FirstListing;
  readonly #feed: Feed;
  readonly #watch: Watch;
  readonly #settings: ChangeSettings;
  #position: Position;

  private constructor(feed: Feed, watch: Watch, settings: ChangeSettings, first: FirstListing, position: Position) {
    this.firstListing = first;
    this.#feed = feed;
    this.#watch = watch;
    this.#settings = settings;
    this.#position = position;
  }

  static async load(feed: Feed, watch: Watch, settings: ChangeSettings, now: number): Promise<Tracker> {
    const { address, scope } = feed;
    const stored = await watch.note<Position>(POSITION_NOTE, POSITION_NOTE);
    const kept = stored?.address === address ? stored : undefined;
    const earlier = kept && { at: kept.silentBefore ?? now, isOver: kept.silentBefore === undefined };
    const first = await FirstListing.load(watch, { address, scope, start: settings.start }, now, async () => earlier);
    // Only a whole listing shows what a new scope has brought into view.
    const cursor = first.isOver ? kept?.cursor : undefined;
    const tracker = new Tracker(feed, watch, settings, first, { address, cursor, count: stored?.count ?? 0 });
    if (!kept) for await (const items of tracker.known()) await watch.commit([], items.map(forgetting));
    if (!kept || kept.cursor !== cursor) await watch.commit([], [tracker.#positionNote()]);
    return tracker;
  }

  get cursor(): string | undefined {
    return this.#position.cursor;
  }

  /** Every item that is known, in batches. */
  known(): AsyncGenerator<Known[]> {
    return inBatches(this.#watch.notes<Known>(KNOWN_NOTE));
  }

  /** Begins to count a listing's news, if that has to be done before any of it is taken. */
  survey(): Promise<Survey<Item> | undefined> {
    return this.firstListing.survey((item: Item) => knowing(knownAs(item)));
  }

  /** The items that would become events. */
  async newsAmong(changes: Change[]): Promise<Item[]> {
    const news: Item[] = [];
    for await (const items of inBatches(changes.filter((change) => change.kind === "item"))) {
      const known = await this.#knownOf(items);
      news.push(...items.filter((item) => isEvent(newsOf(item, known.get(item.id), undefined))));
    }
    return news;
  }

  /** The cursor is stored with the last of the changes. */
  async take(changes: Change[], cursor = this.cursor): Promise<void> {
    for (let start = 0; start === 0 || start < changes.length; start += CHANGES_PER_COMMIT) {
      const end = start + CHANGES_PER_COMMIT;
      await this.#takeBatch(changes.slice(start, end), end >= changes.length ? cursor : this.cursor);
    }
  }

  markMissed(items: Known[]): Promise<void> {
    const notes = items.map((item) => knowing({ ...item, wasMissed: true }));
    return notes.length === 0 ? Promise.resolve() : this.#watch.commit([], notes);
  }

  async endListing(cursor: string | undefined): Promise<void> {
    await this.firstListing.end();
    await this.#takeBatch([], cursor);
  }

  #knownOf(changes: Change[]): Promise<Map<string, Known>> {
    return this.#watch.notesAt<Known>(
      KNOWN_NOTE,
      changes.map(({ id }) => id),
    );
  }

  async #takeBatch(changes: Change[], cursor: string | undefined): Promise<void> {
    const known = await this.#knownOf(changes);
    const events: IncomingEvent[] = [];
    const notes: Note[] = [];
    for (const given of changes) {
      const before = known.get(given.id);
      const { change, news } = await this.#judge(given, before);
      if (news === "none") {
        const fallen = change.kind === "item" && before && afterFall(change, before);
        if (!fallen) continue;
        known.set(fallen.id, fallen);
        notes.push(knowing(fallen));
        if (fallen.fall?.parked) events.push(this.#eventOf({ ...change, defect: FALLEN }, "updated"));
        continue;
      }
      const item = change.kind === "item" ? knownAs(change, news === "seen" ? before : undefined) : undefined;
      if (item) known.set(change.id, item);
      else known.delete(change.id);
      notes.push(item ? knowing(item) : forgetting(change));
      if (isEvent(news) && (item || this.#settings.deletes)) events.push(this.#eventOf(change, news));
    }
    if (notes.length === 0 && cursor === this.cursor) return;
    this.#position.cursor = cursor;
    await this.#watch.commit(events, [...notes, this.#positionNote()]);
  }

  /** An item that had to be read whole is judged again, since it may have changed once more. */
  async #judge(change: Change, known: Known | undefined): Promise<{ change: Change; news: News }> {
    const news = newsOf(change, known, this.firstListing.silentBefore);
    if (news === "updated" && this.#settings.updates === false) return { change, news: "none" };
    if (change.kind === "removal" || !change.complete || !isEvent(news)) return { change, news };
    const whole = await change.complete(known);
    return whole ? this.#judge(whole, known) : { change, news: "none" };
  }

  #eventOf(change: Change, type: EventType): IncomingEvent {
    const { id, actor, occurredAt } = change;
    const subject = change.kind === "item" && change.isAnonymous ? undefined : id;
    const told =
      change.kind === "item" ? contentOf(change, type === "created" ? type : "updated") : this.#feed.removal(id);
    const { body, version, defect, earlierActors }: Content = told;
    const eventId = change.eventId ?? eventIdOf(change, ++this.#position.count);
    return {
      payload: new Payload(Buffer.from(writeJson(body)), "application/json", body),
      headers: earlierActorsHeader(earlierActors),
      queries: {},
      defect,
      fields: { eventId, type, subject, version, actor, occurredAt },
    };
  }

  #positionNote(): Note {
    return { kind: POSITION_NOTE, key: POSITION_NOTE, value: { ...this.#position } };
  }
}

function contentOf(item: Item, type: "created" | "updated"): Content {
  return { ...item, body: item.body(type), earlierActors: item.earlierActors?.(type) };
}

/** `kept` is what was known, if its stamp still stands. */
function knownAs(item: Item, kept?: Known): Known {
  const { stamp, modifiedAt } = kept ?? item;
  return { id: item.id, stamp, modifiedAt, isAnonymous: item.isAnonymous };
}

/** A restored store counts the same numbers again, and a target must not take another change for one it has had. */
function eventIdOf(change: Change, count: number): string {
  const state = JSON.stringify([change.id, change.kind === "item" ? change.stamp : null]);
  return `${count}-${hash("sha256", state).slice(0, 16)}`;
}

function knowing(item: Known): Note {
  return { kind: KNOWN_NOTE, key: item.id, value: item };
}

function forgetting({ id }: { id: string }): Note {
  return { kind: KNOWN_NOTE, key: id, value: null };
}
