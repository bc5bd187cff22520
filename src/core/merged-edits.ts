// A feed gives an item's latest state, so one event can stand for several edits, and its actor made only the last.

/**
 * The header that lists who made the edits before the last, as JSON. No HTTP sender can set a name that has a colon.
 */
export const EARLIER_ACTORS_HEADER = ":earlier-actors";

/** Null stands for edits whose actor is not known. */
export type EarlierActors = (string | null)[];

/** One entry of an item's version history. */
export interface PastVersion {
  at: number;
  /** Identifies who made the version, even where `actor` is null. */
  editor: string;
  actor: string | null;
}

/** What is known of the edits that an event stands for. */
interface MergedEdits {
  /**
   * An upper bound on the number of edits: how far the item's version counter has risen. There may be fewer, since some
   * changes raise the counter without adding to the version history.
   */
  maxCount: number;
  /** The time of the version that was last seen before these edits, if that is known. */
  after: number | undefined;
  /** The time of the last edit. */
  until: number;
}

export function earlierActorsHeader(actors: EarlierActors = []): Record<string, string> {
  return actors.length === 0 ? {} : { [EARLIER_ACTORS_HEADER]: JSON.stringify([...new Set(actors)]) };
}

/**
 * Who made the edits before the last edit. `history` is newest first. If the list or drive has versioning off,
 * `history` is empty or has only the latest version.
 */
export function earlierActorsIn(history: PastVersion[], { maxCount, after, until }: MergedEdits): EarlierActors {
  const versions = history.filter(({ at }) => secondOf(at) <= secondOf(until));
  const unseenCount = after === undefined ? maxCount : indexOfLastSeen(versions, secondOf(after));
  const [last, ...earlier] = versions.slice(0, Math.min(maxCount, unseenCount));
  const actors = earlier.filter(({ editor }) => editor !== last?.editor).map(({ actor }) => actor);
  const isHistoryComplete = last !== undefined && versions.length > Math.min(maxCount - 1, unseenCount);
  return isHistoryComplete ? actors : [...actors, null];
}

/**
 * The index of the version that was last seen, found by its time in seconds. If several versions share that second, the
 * oldest is taken, so that no edit is overlooked.
 */
function indexOfLastSeen(versions: PastVersion[], second: number): number {
  const same = versions.findLastIndex(({ at }) => secondOf(at) === second);
  return same >= 0 ? same : versions.filter(({ at }) => secondOf(at) > second).length;
}

/** Times are compared in whole seconds, since an item's time has no fraction and a version's time may have one. */
function secondOf(ms: number): number {
  return Math.floor(ms / 1_000);
}
