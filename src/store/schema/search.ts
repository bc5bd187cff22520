// The index of the names by which people look for events and jobs. No commit writes it: see `history/search-index.ts`.

import { integer, type TableDefinition, text } from "./table.ts";

/** How many consecutive ids make a stretch. It is a part of the format. */
export const SEGMENT_SIZE = 16_384;

/** The columns that are indexed, by the table that has them. None of them changes once its row is written. */
export const SEARCHED = {
  events: { id: "seq", columns: ["subject", "correlation_id"] },
  jobs: { id: "id", columns: ["key"] },
} as const;

export type SearchedTable = keyof typeof SEARCHED;
export type SearchedColumn<Name extends SearchedTable = SearchedTable> = (typeof SEARCHED)[Name]["columns"][number];
export const SEARCHED_TABLES = Object.keys(SEARCHED) as SearchedTable[];

export const SEARCH_TABLES = {
  /** Names come in no order. Since the stretch goes before them, new rows share a few pages at the end of their kind. */
  search_index: {
    columns: { kind: text<SearchedColumn>(), stretch: integer(), name: text(), id: integer() },
    key: ["kind", "stretch", "name", "id"],
    withoutRowid: true,
  },
} satisfies Record<string, TableDefinition>;

/** The mark that holds the id up to which a table's rows are indexed. */
export const indexedMark = (table: SearchedTable): string => `indexed/${table}`;

/** The statements that index a table's rows with an id above `after` and up to `last`. Both may be SQL. */
export function indexRows(table: SearchedTable, after: number | string, last: number | string): string[] {
  const { id, columns } = SEARCHED[table];
  return columns.map(
    (column) => `insert into search_index (kind, stretch, name, id)
      select '${column}', ${id} / ${SEGMENT_SIZE}, ${column}, ${id} from ${table}
      where ${id} > ${after} and ${id} <= ${last} and ${column} is not null`,
  );
}
