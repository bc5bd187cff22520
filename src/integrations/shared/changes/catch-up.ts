import { Problem } from "../../../core/problem.ts";
import type { Feed, Removal } from "./feed.ts";
import type { Tracker } from "./tracker.ts";

/** Reads all that the feed has to tell. If it rejects, no cursor has moved past what was not stored. */
export async function catchUp(feed: Feed, tracker: Tracker, seeksAbsences: boolean): Promise<void> {
  if (tracker.cursor === undefined) return list(feed, tracker, seeksAbsences);
  try {
    for await (const { changes, cursor } of feed.read(tracker.cursor)) await tracker.take(changes, cursor);
  } catch (error) {
    if (!(error instanceof Problem && error.code === "cursor-expired")) throw error;
    await list(feed, tracker, seeksAbsences);
  }
}

/** Only a whole listing can show what is gone, so its cursor is stored last, and one that is cut short begins anew. */
async function list(feed: Feed, tracker: Tracker, seeksAbsences: boolean): Promise<void> {
  // While nothing is known, nothing can be absent: a first listing holds no more than a page in memory.
  const listed = seeksAbsences && !(await tracker.known().next()).done ? new Set<string>() : undefined;
  const survey = await tracker.survey();
  let lastCursor: string | undefined;
  for await (const { changes, cursor } of feed.read(undefined)) {
    await (survey ? survey.add(await tracker.newsAmong(changes)) : tracker.take(changes));
    // The copy frees the text of the page, of which an id may be a slice.
    for (const { id } of listed ? changes : []) listed?.add(structuredClone(id));
    lastCursor = cursor ?? lastCursor;
  }
  const heldBack = survey ? await survey.end() : [];
  if (!heldBack) return;
  await tracker.take(heldBack);
  if (listed) await removeAbsent(feed, tracker, listed);
  await tracker.endListing(lastCursor);
}

async function removeAbsent(feed: Feed, tracker: Tracker, listed: Set<string>): Promise<void> {
  for await (const items of tracker.known()) {
    const absent = items.filter(({ id }) => !listed.has(id));
    const gone = absent.filter(({ wasMissed }) => wasMissed || !feed.mayOverlook);
    const removals: Removal[] = [];
    for (const { id } of gone) removals.push({ kind: "removal", id, eventId: await feed.removalId?.(id) });
    await tracker.take(removals);
    await tracker.markMissed(absent.filter((item) => !gone.includes(item)));
  }
}
