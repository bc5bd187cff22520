import type { TableChange } from "../commit/draft-rows.ts";
import { type EarlierEvent, type EventIdKey, LOOKUPS, type ReadRows } from "../commit/lookups.ts";
import type { RowOf } from "../schema/index.ts";

/** Of each of the two generations. That is about 30,000 events with ids of the usual length, in 7MB. */
const MAX_CHARACTERS = 4_000_000;

type RecentEvent = [seq: number, correlationId: string, digest: string | null, receivedAt: number];

/**
 * The ids that a node has lately stored. Most repeats come soon after their event, and then need no load. Like `Known`,
 * it is right only until something else writes to the queue.
 */
export class RecentEvents {
  /** An entry is kept as JSON, since a name that was cut from a body would keep all of that in memory. */
  #newer = new Map<string, string>();
  #older = new Map<string, string>();
  #characters = 0;

  /** For changes that have been committed. */
  remember(changes: TableChange[]): void {
    for (const { table, rows } of changes) {
      if (table === "events") for (const row of rows) this.#add(row as RowOf<"events">);
    }
  }

  /** Answers what it can, and leaves the rest to `read`. */
  inFrontOf(read: ReadRows): ReadRows {
    return ((lookup, ...key) => {
      const event = (lookup as unknown) === LOOKUPS.firstWithId && this.#first(...(key as unknown as EventIdKey));
      return event ? [event] : read(lookup, ...key);
    }) as ReadRows;
  }

  #first(eventId: string, source: string, idScope: string, since: number): EarlierEvent | undefined {
    const name = nameOf(eventId, source, idScope);
    const text = this.#newer.get(name) ?? this.#older.get(name);
    if (text === undefined) return undefined;
    const [seq, correlation_id, digest, receivedAt]: RecentEvent = JSON.parse(text);
    return receivedAt > since ? { seq, correlation_id, digest } : undefined;
  }

  #add(row: RowOf<"events">): void {
    if (row.duplicate_of !== null || row.by_content !== null) return;
    if (this.#characters >= MAX_CHARACTERS) [this.#newer, this.#older, this.#characters] = [new Map(), this.#newer, 0];
    const name = nameOf(row.event_id, row.source, row.id_scope);
    const text = JSON.stringify([row.seq, row.correlation_id, row.digest, row.received_at] satisfies RecentEvent);
    this.#newer.set(name, text);
    this.#characters += name.length + text.length;
  }
}

function nameOf(eventId: string, source: string, idScope: string): string {
  return [eventId, source, idScope].join("\0");
}
