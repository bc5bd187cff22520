// A file that failed is often fixed and dropped in again, with the rows that had succeeded still in it. A route key
// keeps those rows from running twice. On a route with no key, the new file is compared with the earlier file's rows.

import { getOrMake } from "../../../../core/collections.ts";
import type { IncomingEvent } from "../../../../core/event.ts";
import type { Watch } from "../../../../core/watch.ts";
import { type EarlierRow, earlierRowsOf, rowMatcher } from "./repeats.ts";
import type { FileRow } from "./row.ts";

/** One hunk of the diff between the two files: the rows that differ between two rows that both files have. */
interface RowDifference {
  /** The rows that only the earlier file has. */
  gone: EarlierRow[];
  /** The lines of the rows that only the new file has. */
  newLines: number[];
}

/** How the rows of a new file relate to those of the earlier file that it corrects or continues. */
export class FileCorrection {
  /** Whether the two files have delivered rows in common, and differ only in rows that failed. */
  fixesOnlyFailedRows = false;
  readonly #watch: Watch;
  /** For each line of the new file, the equal row of an earlier file, if that row may have taken effect. */
  readonly #delivered = new Map<number, EarlierRow>();
  /** For each line of the new file, the earlier file's row that it replaces. */
  readonly #replaced = new Map<number, EarlierRow>();

  private constructor(watch: Watch) {
    this.#watch = watch;
  }

  /** The last of `eventIds` is the file that is corrected. The others are the files whose rows that one repeated. */
  static async compare(eventIds: string[], rows: AsyncIterable<FileRow>, watch: Watch): Promise<FileCorrection> {
    const earlier: EarlierRow[] = [];
    for (const eventId of eventIds) {
      for (const row of await earlierRowsOf(eventId, watch)) {
        if (row.mayHaveEffect || (eventId === eventIds.at(-1) && !row.isHeld)) earlier.push(row);
      }
    }
    const correction = new FileCorrection(watch);
    await correction.#diff(earlier, rows);
    return correction;
  }

  /**
   * The event id under which this line's row was delivered before, or undefined if a route key prevents the repeat.
   * Reusing that id makes the row a duplicate, and the first job's result then counts for the new file.
   */
  earlierEventId(line: number): string | undefined {
    const earlier = this.#delivered.get(line);
    return earlier?.isGuardedByKey ? undefined : earlier?.eventId;
  }

  /**
   * Closes the dead letters that these rows replace, and gives the events to commit. Closing comes first, so that a row
   * and its dead letter can never both run. After a crash between the two, the split resumes with these same rows.
   */
  async closeReplaced(eventsByLine: Map<number, IncomingEvent>): Promise<IncomingEvent[]> {
    const seqs = [...eventsByLine.keys()].flatMap((line) => this.#replaced.get(line)?.seq ?? []);
    const mayBeDelivered = await this.#watch.supersede(seqs);
    return Array.from(eventsByLine, ([line, event]) => {
      const replaced = this.#replaced.get(line);
      if (!replaced || replaced.isGuardedByKey || !mayBeDelivered.includes(replaced.seq)) return event;
      return {
        ...event,
        conflictBecause: `Line ${line} has been changed, and may have been delivered as it was before.`,
      };
    });
  }

  async #diff(earlier: EarlierRow[], rows: AsyncIterable<FileRow>): Promise<void> {
    const takeMatch = rowMatcher(earlier);
    const common = new Set<EarlierRow>();
    // Line numbers shift when a row is removed, so a difference is located by the number of common rows before it.
    const differences = new Map<number, RowDifference>();
    const differenceAfter = (count: number) => getOrMake(differences, count, () => ({ gone: [], newLines: [] }));

    for await (const row of rows) {
      const match = takeMatch(row);
      if (!match) differenceAfter(common.size).newLines.push(row.line);
      else if (ranOrFailed(match)) {
        common.add(match);
        (match.mayHaveEffect ? this.#delivered : this.#replaced).set(row.line, match);
      }
    }
    let commonBefore = 0;
    for (const row of earlier.filter(ranOrFailed).sort((a, b) => a.line - b.line)) {
      if (common.has(row)) commonBefore++;
      else differenceAfter(commonBefore).gone.push(row);
    }

    for (const difference of differences.values()) this.#pairUp(difference);
    this.fixesOnlyFailedRows =
      this.#delivered.size > 0 && earlier.some(hasFailed) && [...differences.values()].every(changesOnlyFailedRows);
  }

  #pairUp({ gone, newLines }: RowDifference): void {
    // New rows replace old ones in order. But with fewer new rows than old, nothing tells which old row was removed.
    // Then no failed row counts as replaced, and any new row may be an edit of an old row that was delivered.
    const possiblyDelivered = gone.find(({ mayHaveEffect }) => mayHaveEffect);
    for (const [index, line] of newLines.entries()) {
      const replaced = newLines.length < gone.length ? possiblyDelivered : gone[index];
      if (replaced) this.#replaced.set(line, replaced);
    }
  }
}

function changesOnlyFailedRows({ gone, newLines }: RowDifference): boolean {
  return newLines.length <= gone.length && gone.every(hasFailed);
}

/**
 * False for a row that was filtered, or was a duplicate by its route key. Such a row just goes through the gates again.
 */
function ranOrFailed(row: EarlierRow): boolean {
  return row.mayHaveEffect || row.hasFailed;
}

function hasFailed(row: EarlierRow): boolean {
  return row.hasFailed;
}
