// A row with no key that was delivered from an earlier file may be a slip or a second order. Only a person can tell.
import type { Watch } from "../../../core/watch.ts";
import { type EarlierRow, earlierRowsOf, matcherOf } from "./earlier-rows.ts";
import type { Row } from "./rows/rows.ts";
import { withoutSpelling } from "./rows/spelling.ts";

export interface Repeats {
  /** By line, the earlier row that it is the same as. */
  twins: Map<number, EarlierRow>;
  /** Whether they are half of the earlier rows, or half of the new ones. */
  areHalf: boolean;
}

/** Finds the rows that these earlier files delivered with no key, or were held in them. */
export async function repeatsOf(eventIds: string[], rows: AsyncIterable<Row>, watch: Watch): Promise<Repeats> {
  const delivered: EarlierRow[] = [];
  const held: EarlierRow[] = [];
  for (const eventId of eventIds) {
    for (const row of await earlierRowsOf(eventId, watch, withoutSpelling)) {
      if (row.isGuardedByKey) continue;
      if (row.mayHaveEffect) delivered.push(row);
      else if (row.isHeld) held.push(row);
    }
  }
  // A row that was held as the repeat of a delivered one must not count a second time.
  const contents = new Set(delivered.map(({ digest }) => digest));
  const earlier = [...delivered, ...held.filter(({ digest }) => !contents.has(digest))];
  const twins = new Map<number, EarlierRow>();
  if (earlier.length === 0) return { twins, areHalf: false };

  const match = matcherOf(earlier, withoutSpelling);
  let count = 0;
  for await (const row of rows) {
    count++;
    const twin = match(row);
    if (twin) twins.set(row.line, twin);
  }
  return { twins, areHalf: 2 * twins.size >= Math.min(earlier.length, count) };
}
