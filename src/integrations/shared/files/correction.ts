// A file that failed is often fixed and dropped again, with the rows that had succeeded still in it. A route's key
// stops those. Where there is none, only the rows of the earlier file can.
import type { IncomingEvent } from "../../../core/event.ts";
import type { Watch } from "../../../core/watch.ts";
import { type EarlierRow, earlierRowsOf, matcherOf } from "./earlier-rows.ts";
import type { Row } from "./rows/rows.ts";

/** What differs between two rows that both files have. */
interface Gap {
  gone: EarlierRow[];
  newLines: number[];
}

/** Compares the rows of a file with those of the one that it corrects or continues. */
export class Correction {
  readonly #watch: Watch;
  /** By line, the same row that may have taken effect. */
  readonly #twins = new Map<number, EarlierRow>();
  /** By line, the earlier row whose place it takes. */
  readonly #replaced = new Map<number, EarlierRow>();
  #isPlain = false;

  private constructor(watch: Watch) {
    this.#watch = watch;
  }

  /** The last of `eventIds` is the earlier file's. The others are of the files that its rows were compared with. */
  static async of(eventIds: string[], rows: AsyncIterable<Row>, watch: Watch): Promise<Correction> {
    const earlier: EarlierRow[] = [];
    for (const eventId of eventIds) {
      for (const row of await earlierRowsOf(eventId, watch)) {
        if (row.mayHaveEffect || (eventId === eventIds.at(-1) && !row.isHeld)) earlier.push(row);
      }
    }
    const correction = new Correction(watch);
    await correction.#compare(earlier, rows);
    return correction;
  }

  /** Whether the files have delivered rows in common, and differ only in rows that failed. */
  get isPlain(): boolean {
    return this.#isPlain;
  }

  /** With its first id, a row is a duplicate, and its file ends as the first job does. */
  firstIdOf(line: number): string | undefined {
    const twin = this.#twins.get(line);
    return twin?.isGuardedByKey ? undefined : twin?.eventId;
  }

  /**
   * Closes the dead letters whose place these rows take, and gives the events to commit. Closing comes first, so that
   * a row and its dead letter can never both run. After a crash in between, the splitting goes on with these rows.
   */
  async makeWayFor(byLine: Map<number, IncomingEvent>): Promise<IncomingEvent[]> {
    const seqs = [...byLine.keys()].flatMap((line) => this.#replaced.get(line)?.seq ?? []);
    const delivered = await this.#watch.supersede(seqs);
    return Array.from(byLine, ([line, event]) => {
      const replaced = this.#replaced.get(line);
      if (!replaced || replaced.isGuardedByKey || !delivered.includes(replaced.seq)) return event;
      return { ...event, doubt: `Line ${line} has been changed, and may have been delivered as it was before.` };
    });
  }

  async #compare(earlier: EarlierRow[], rows: AsyncIterable<Row>): Promise<void> {
    const match = matcherOf(earlier);
    const kept = new Set<EarlierRow>();
    // Lines move when a row is removed, so a gap is known by the number of rows before it that both files have.
    const gaps = new Map<number, Gap>();
    const gapAfter = (count: number) => {
      const gap = gaps.get(count) ?? { gone: [], newLines: [] };
      gaps.set(count, gap);
      return gap;
    };
    for await (const row of rows) {
      const twin = match(row);
      if (!twin) gapAfter(kept.size).newLines.push(row.line);
      else if (ranOrFailed(twin)) {
        kept.add(twin);
        (twin.mayHaveEffect ? this.#twins : this.#replaced).set(row.line, twin);
      }
    }
    let keptBefore = 0;
    for (const row of earlier.filter(ranOrFailed).sort((a, b) => a.line - b.line)) {
      if (kept.has(row)) keptBefore++;
      else gapAfter(keptBefore).gone.push(row);
    }

    for (const gap of gaps.values()) this.#pair(gap);
    this.#isPlain = this.#twins.size > 0 && earlier.some(hasFailed) && [...gaps.values()].every(isFixed);
  }

  #pair({ gone, newLines }: Gap): void {
    // With fewer rows than before, nothing tells which was removed. No dead letter is closed, and each new row may be
    // the one that took effect.
    const inDoubt = gone.find(({ mayHaveEffect }) => mayHaveEffect);
    for (const [index, line] of newLines.entries()) {
      const replaced = newLines.length < gone.length ? inDoubt : gone[index];
      if (replaced) this.#replaced.set(line, replaced);
    }
  }
}

function isFixed({ gone, newLines }: Gap): boolean {
  return newLines.length <= gone.length && gone.every(hasFailed);
}

/** A row that was filtered, or was a duplicate by its key, is simply judged again. */
function ranOrFailed(row: EarlierRow): boolean {
  return row.mayHaveEffect || row.hasFailed;
}

function hasFailed(row: EarlierRow): boolean {
  return row.hasFailed;
}
