// A list whose filter no index answers may have to pass over every row. SQLite has one connection, for which commits
// wait, so there it reads some thousands of rows at a time.
import type { Engine } from "../engine.ts";
import { type IdRange, type PageRequest, rangeOf } from "./page.ts";

/** The first read is short, since most lists are full after it. */
const ROWS_PER_READ = { first: 1_000, most: 16_000 };

export interface ScanQueries<Row> {
  /** The ids in the range, in the page's order, of all rows that are passed over. Left out if each of them matches. */
  scanned: ((range: IdRange) => Limited<{ id: number }>) | undefined;
  /** Whether those are only some rows of their table, whose ids may lie far apart. */
  isSparse?: boolean;
  /** The rows in the range that match, in the page's order. */
  matching(range: IdRange): Limited<Row>;
}

interface Limited<Row> {
  limit(rows: number): { offset(rows: number): Executable<Row> } & Executable<Row>;
}

interface Executable<Row> {
  execute(): Promise<Row[]>;
}

/** Gives the page's rows and one more, as `toPage` takes them. */
export async function scan<Row>(
  engine: Engine,
  page: PageRequest,
  { scanned: passed, isSparse, matching }: ScanQueries<Row>,
) {
  const step = page.order === "asc" ? 1 : -1;

  /** The id at which a read of about this many rows ends, or undefined if it may take all that is left. */
  async function endOfRead(rest: IdRange, count: number): Promise<number | undefined> {
    if (!passed || engine.isShared) return undefined;
    // Counting the rows off passes over them a second time, so it is only done where ids say nothing of their number.
    const [row] = await passed(rest)
      .limit(1)
      .offset(isSparse ? count : 0)
      .execute();
    return row && row.id + (isSparse ? 0 : step * count);
  }

  const rows: Row[] = [];
  let rest = rangeOf(page);
  for (let count = ROWS_PER_READ.first; ; count = Math.min(4 * count, ROWS_PER_READ.most)) {
    const end = await endOfRead(rest, count);
    const range: IdRange = end === undefined ? rest : step > 0 ? [rest[0], end + 1] : [end - 1, rest[1]];
    rows.push(
      ...(await matching(range)
        .limit(page.limit + 1 - rows.length)
        .execute()),
    );
    if (end === undefined || rows.length > page.limit) return rows;
    rest = rangeOf({ ...page, after: end });
  }
}
