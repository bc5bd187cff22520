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
export function beyond({ order, after }: PageRequest): [operator: ">" | "<", position: number] {
  return order === "asc" ? [">", after ?? 0] : ["<", after ?? Number.MAX_SAFE_INTEGER];
}

/** Makes a page of rows that were read with a limit of one more, which shows whether another page follows. */
export function toPage<Item>(rows: Item[], { limit }: PageRequest, position: (item: Item) => number): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? position(last) : null };
}
