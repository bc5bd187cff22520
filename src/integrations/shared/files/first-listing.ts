import type { Note, Watch } from "../../../core/watch.ts";
import type { FirstListing } from "../first-listing.ts";
import { inBatches } from "../notes.ts";
import { KnownFiles, noteOf } from "./known-files.ts";
import type { Entry, Place } from "./place.ts";
import type { Selection } from "./selection.ts";
import type { FileSettings } from "./settings.ts";

/** The settings that can bring many more of a place's files into view. */
export function scopeOf({ include, exclude, subfolders, temporary }: FileSettings): unknown[] {
  return [include, exclude, subfolders, temporary];
}

/** Passes over the files that are there at the start, asks about them, or leaves them to be taken. Call it before watching. */
export async function listFirst(first: FirstListing, place: Place, selection: Selection, watch: Watch): Promise<void> {
  const { silentBefore } = first;
  if (silentBefore !== undefined) {
    // A file's time may be in whole seconds, and a file of that very second may be new.
    const second = silentBefore - (silentBefore % 1_000);
    for await (const entries of entriesOf(place, () => true)) {
      await watch.commit([], entries.filter(({ changedAt }) => changedAt < second).map(passingOver));
    }
  }

  const survey = await first.survey(passingOver);
  if (survey) {
    const known = await KnownFiles.load(watch);
    const isNews = ({ path, id, stamp }: Entry) =>
      selection.takes(path) && !known.withId(id) && known.at(path)?.stamp !== stamp;
    for await (const entries of entriesOf(place, (folder) => selection.enters(folder)))
      await survey.add(entries.filter(isNews));
    await survey.end();
  }
  if (!first.isWaiting) await first.end();
}

async function* entriesOf(place: Place, enters: (folder: string) => boolean): AsyncGenerator<Entry[]> {
  for await (const batch of inBatches(place.list(enters))) yield batch.filter((found) => "stamp" in found);
}

/** The file counts as known, and makes an event only once it changes. */
function passingOver({ path, id, stamp, size, modifiedAt, fingerprint }: Entry): Note {
  const eventId = `${path}/${stamp}`;
  return noteOf({ path, id, stamp, size, modifiedAt, hash: null, eventId, passedOver: { fingerprint } });
}
