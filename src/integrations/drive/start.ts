import type { Watch } from "../../core/watch.ts";
import { scopeOf } from "../shared/files/first-listing.ts";
import { KnownFiles } from "../shared/files/known-files.ts";
import { type EarlierStart, FirstListing } from "../shared/first-listing.ts";
import { commitNotes } from "../shared/notes.ts";
import type { Reach } from "./reach.ts";

const START = "drive-start";

/** The drive that the known files are of. Format 1 of the store also kept how far its first listing had come. */
type Start = { driveId: string } & Partial<NonNullable<EarlierStart>>;

/** Call it before the listing, so that a file which arrives while that is tried, and tried again, counts as new. */
export async function beginStart({ drive, settings }: Reach, now: number, watch: Watch): Promise<FirstListing> {
  const stored = await watch.note<Start>(START, START);
  const kept = stored?.driveId === drive.id ? stored : undefined;
  const coverage = { address: drive.id, scope: [settings.folder, ...scopeOf(settings)], start: settings.start };
  const earlier = kept && { at: now, isOver: true, ...kept };
  const first = await FirstListing.load(watch, coverage, now, async () => earlier);
  if (kept) return first;

  // The files of another drive are forgotten, not reported as deleted.
  const known = await KnownFiles.load(watch);
  const forgotten = [...known.paths()].flatMap((path) => known.at(path) ?? []).flatMap((file) => known.forget(file));
  await commitNotes(watch, [...forgotten, { kind: START, key: START, value: { driveId: drive.id } }]);
  return first;
}
