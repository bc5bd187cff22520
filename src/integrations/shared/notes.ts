import type { Note, Watch } from "../../core/watch.ts";

const NOTES_PER_COMMIT = 500;
const BATCH = 250;

/** Any number of notes, in order, and in commits short enough to hold up no other work. A crash may leave a part. */
export async function commitNotes(watch: Watch, notes: Note[]): Promise<void> {
  for (let start = 0; start < notes.length; start += NOTES_PER_COMMIT) {
    await watch.commit([], notes.slice(start, start + NOTES_PER_COMMIT));
  }
}

/** Batches that are small enough for one commit, even if each item makes an event or two notes. */
export async function* inBatches<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncGenerator<Item[]> {
  const batch: Item[] = [];
  for await (const item of items) if (batch.push(item) === BATCH) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}
