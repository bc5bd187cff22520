import { hash } from "node:crypto";
import { cursorExpired } from "../../clients/rest/cursor.ts";
import type { Clock } from "../../core/clock.ts";
import type { Json } from "../../core/json.ts";
import type { Feed, Page } from "../shared/changes/feed.ts";
import { ItemReader } from "./items.ts";
import type { Listing } from "./listing.ts";
import type { PollSettings } from "./settings.ts";
import { type Marks, Watermark } from "./watermark.ts";

interface Cursor extends Marks {
  /** Tells the question that the marks belong to from any other. */
  question: string;
  /** When everything was last read. */
  listedAt: number;
}

/** Without a watermark it gives no cursor, and every read is a whole listing. */
export class PollFeed implements Feed {
  readonly address: string;
  readonly scope: unknown;
  readonly mayOverlook = true;
  readonly #settings: PollSettings;
  readonly #listing: Listing;
  readonly #clock: Clock;
  readonly #url: string;
  readonly #question: string;

  constructor(settings: PollSettings, listing: Listing, clock: Clock) {
    const { url, watermark, body, items, subject, version, ignore } = settings;
    this.#settings = settings;
    this.#listing = listing;
    this.#clock = clock;
    this.#url = url.origin + url.path;
    // The query is left out, so that a new API key or page size does not make every item new. A path may be a secret.
    this.address = hash("sha256", this.#url.replace(/\?.*/, ""));
    this.scope = [this.#url, body?.text, items.text, subject.text, version?.text, ignore];
    this.#question = hash("sha256", JSON.stringify([this.#url, watermark?.value.text, typeof watermark?.overlap]));
  }

  async *read(stored: string | undefined): AsyncGenerator<Page> {
    const cursor =
      stored === undefined ? { question: this.#question, listedAt: this.#clock.now() } : this.#resume(stored);
    const watermark = this.#settings.watermark && new Watermark(this.#settings.watermark, cursor, this.#clock);
    const items = new ItemReader(this.#settings, this.#clock);
    for await (const rows of this.#listing.pages(watermark?.narrow(this.#url) ?? this.#url)) {
      await watermark?.pass(rows);
      yield { changes: await items.read(rows) };
    }
    // The API may give its items in any order, so the mark moves only once all of them are stored.
    if (watermark) yield { changes: [], cursor: JSON.stringify({ ...cursor, ...watermark.end() }) };
  }

  removal(id: string): { body: Json } {
    return { body: { id, deleted: true } };
  }

  #resume(stored: string): Cursor {
    const cursor: Cursor = JSON.parse(stored);
    const isDue = Math.abs(this.#clock.now() - cursor.listedAt) >= (this.#settings.watermark?.relist ?? 0);
    if (isDue || cursor.question !== this.#question) throw cursorExpired();
    return cursor;
  }
}
