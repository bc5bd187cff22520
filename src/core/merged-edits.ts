// A feed gives an item's latest state, so one event can stand for several edits, and its actor made only the last.

/** The header that lists the actors of the earlier edits, as JSON. The colon keeps an HTTP sender from setting it. */
export const EARLIER_ACTORS_HEADER = ":earlier-actors";

/** Null stands for edits whose actor the service does not tell. */
export type EarlierActors = (string | null)[];

/** One entry of an item's version history. */
export interface PastVersion {
  at: number;
  /** Equal for the versions of one editor, even if that editor has no name as an actor. */
  editor: string;
  actor: string | null;
}

/** What is known of the edits that an event stands for. */
interface MergedEdits {
  /**
   * The most edits that there can have been: how far the item's version counter has risen. The counter also counts some
   * changes that make no version.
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
 * Who made the edits before the last one. `history` is newest first. Where the service keeps no versions, it is empty
 * or has only the latest.
 */
export function earlierActorsIn(history: PastVersion[], { maxCount: most, after, until }: MergedEdits): EarlierActors {
  const versions = history.filter(({ at }) => secondOf(at) <= secondOf(until));
  const seen = after === undefined ? most : indexOfSeen(versions, secondOf(after));
  const [last, ...earlier] = versions.slice(0, Math.min(most, seen));
  const actors = earlier.filter(({ editor }) => editor !== last?.editor).map(({ actor }) => actor);
  const reachesBack = last !== undefined && versions.length > Math.min(most - 1, seen);
  return reachesBack ? actors : [...actors, null];
}

/**
 * The index of the version that was last seen. Of several versions in that second it takes the oldest, so that no edit
 * is overlooked.
 */
function indexOfSeen(versions: PastVersion[], second: number): number {
  const same = versions.findLastIndex(({ at }) => secondOf(at) === second);
  return same >= 0 ? same : versions.filter(({ at }) => secondOf(at) > second).length;
}

/** An item's own time has whole seconds, and a version's may have more. */
function secondOf(ms: number): number {
  return Math.floor(ms / 1_000);
}
