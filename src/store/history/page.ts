export interface PageRequest {
  limit: number;
  order: "asc" | "desc";
  /** The `next` of the page before. */
  after?: number | undefined;
}

export interface Page<Item> {
  items: Item[];
  next: number | null;
}

/** The comparison with a row's position that leaves out the pages before this one. */
export function afterCursor({ order, after }: PageRequest): [operator: ">" | "<", position: number] {
  return order === "asc" ? [">", after ?? 0] : ["<", after ?? Number.MAX_SAFE_INTEGER];
}

/** The positions above the first and below the second. */
export type IdRange = [above: number, below: number];

/** What is left of a range once the pages before this one are left out. */
export function rangeOf({ order, after }: PageRequest, above = 0, below = Number.MAX_SAFE_INTEGER): IdRange {
  return order === "asc" ? [Math.max(above, after ?? above), below] : [above, Math.min(below, after ?? below)];
}

/** Makes a page of rows that were read with a limit of one more, which shows whether another page follows. */
export function toPage<Item>(rows: Item[], { limit }: PageRequest, position: (item: Item) => number): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? position(last) : null };
}
