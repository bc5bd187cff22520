// Writing a source's notes, which hold what the source remembers from one turn to the next.
import type { Note, Watch } from "../../core/watch.ts";

const NOTES_PER_COMMIT = 500;
const ITEMS_PER_BATCH = 250;

/** A note that is the only one of its kind, and so has its kind as its key. A `value` of null removes the note. */
export function singleNote(kind: string, value: unknown): Note {
  return { kind, key: kind, value };
}

/** Stores any number of notes in order, in commits too short to hold up other work. A crash may store only some. */
export async function commitNotes(watch: Watch, notes: Note[]): Promise<void> {
  for (let start = 0; start < notes.length; start += NOTES_PER_COMMIT) {
    await watch.commit([], notes.slice(start, start + NOTES_PER_COMMIT));
  }
}

/** Groups items into batches that are small enough for one commit each. */
export async function* inBatches<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncGenerator<Item[]> {
  const batch: Item[] = [];
  for await (const item of items) if (batch.push(item) === ITEMS_PER_BATCH) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}
