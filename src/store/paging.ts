// Reads a list one page at a time. A cursor is the id of the last row of the previous page.
import { sql as raw, type SelectQueryBuilder } from "kysely";
import type { StoreBackend } from "./backend.ts";

/** How many rows one query of `scan` passes over. The first query is short, since it is enough for most pages. */
const ROWS_PER_READ = { first: 1_000, max: 16_000 };

export interface PageRequest {
  limit: number;
  order: "asc" | "desc";
  /** The `next` of the page before. */
  after?: number | undefined;
}

export interface RecordPage<Item> {
  items: Item[];
  /** The cursor of the next page. Null on the last page. */
  next: number | null;
}

/** The ids between these two, both excluded. */
export type IdRange = [above: number, below: number];

interface ScanQueries<Row> {
  /**
   * The ids of all rows in the range that the scan passes over, in the page's order. Undefined if every such row
   * matches.
   */
  scanned: ((range: IdRange) => Limited<{ id: number }>) | undefined;
  /** Whether the scanned rows are only some of their table's, so that their ids may lie far apart. */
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

/** Reads one page of a query's rows. `column` orders them, and `cursorOf` gives a row's value in that column. */
export async function readPage<Tables, From extends keyof Tables, Item>(
  query: SelectQueryBuilder<Tables, From, Item>,
  column: string,
  page: PageRequest,
  cursorOf: (item: Item) => number,
): Promise<RecordPage<Item>> {
  const rows = await query
    .where(raw.ref(column), ...afterCursor(page))
    .orderBy(raw.ref(column), page.order)
    .limit(page.limit + 1)
    .execute();
  return toPage(rows as Item[], page, cursorOf);
}

export function inRange(column: "id" | "seq", [above, below]: IdRange) {
  return raw<boolean>`${raw.raw(column)} > ${above} and ${raw.raw(column)} < ${below}`;
}

/** The comparison with a row's id that leaves out the earlier pages. */
export function afterCursor({ order, after }: PageRequest): [operator: ">" | "<", cursor: number] {
  return order === "asc" ? [">", after ?? 0] : ["<", after ?? Number.MAX_SAFE_INTEGER];
}

/** Narrows a range of ids to leave out the earlier pages. */
export function rangeOf({ order, after }: PageRequest, above = 0, below = Number.MAX_SAFE_INTEGER): IdRange {
  return order === "asc" ? [Math.max(above, after ?? above), below] : [above, Math.min(below, after ?? below)];
}

/**
 * Makes a page from rows that were read with a limit of one more than the page's. The extra row shows that another page
 * follows.
 */
export function toPage<Item>(rows: Item[], { limit }: PageRequest, cursorOf: (item: Item) => number): RecordPage<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? cursorOf(last) : null };
}

/**
 * Gives a page's rows and one more, for a filter that no index answers. That may mean passing over every row. Commits
 * wait for SQLite's one connection, so there the scan is cut into queries of some thousands of rows.
 */
export async function scan<Row>(
  backend: StoreBackend,
  page: PageRequest,
  { scanned, isSparse, matching }: ScanQueries<Row>,
) {
  const step = page.order === "asc" ? 1 : -1;

  /** The id at which a query over about this many rows ends, or undefined if one query may read all the rest. */
  async function endOfRead(rest: IdRange, count: number): Promise<number | undefined> {
    if (!scanned || backend.isShared) return undefined;
    // An offset would pass over the rows once more. So unless ids may lie far apart, the end is taken to be the first
    // id plus the count.
    const [row] = await scanned(rest)
      .limit(1)
      .offset(isSparse ? count : 0)
      .execute();
    return row && row.id + (isSparse ? 0 : step * count);
  }

  const rows: Row[] = [];
  let rest = rangeOf(page);
  for (let count = ROWS_PER_READ.first; ; count = Math.min(4 * count, ROWS_PER_READ.max)) {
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
