// The types and functions with which tables are declared. `ddl.ts` turns a declaration into each database's SQL.

import type { Generated } from "kysely";

export interface ColumnDefinition<Value = unknown> {
  type: "integer" | "real" | "text" | "bytes";
  isNullable?: boolean;
  /** Whether the database generates the values, by counting up. Such a column is its table's primary key. */
  isGenerated?: boolean;
  /** Unless this is set, SQLite reuses the id of a deleted last row. PostgreSQL never reuses an id. */
  isNeverReused?: boolean;
  /** Whether a value may hold megabytes. A copy of the table then limits each batch by bytes as well as by rows. */
  isLarge?: boolean;
  default?: number;
  /** Never set. It only carries the column's TypeScript type. */
  value?: Value;
}

export interface IndexDefinition {
  /** Columns or expressions, as SQL. */
  on: string;
  where?: string;
  isUnique?: boolean;
}

export interface TableDefinition {
  columns: Record<string, ColumnDefinition>;
  key: string[];
  /** Other sets of columns that no two rows share. */
  unique?: string[][];
  indexes?: Record<string, IndexDefinition>;
  /** SQLite keeps the rows in the key's own index, which suits small rows with a key that is not one integer. */
  withoutRowid?: boolean;
  /** PostgreSQL vacuums the table after this many changes, however large the table is. */
  vacuumAfter?: number;
}

export const integer = (): ColumnDefinition<number> => ({ type: "integer" });
export const real = (): ColumnDefinition<number> => ({ type: "real" });
export const text = <Value extends string = string>(): ColumnDefinition<Value> => ({ type: "text" });
export const bytes = (): ColumnDefinition<Uint8Array> => ({ type: "bytes", isLarge: true });
export const largeText = (): ColumnDefinition<string> => ({ type: "text", isLarge: true });
export const nullable = <Value>(column: ColumnDefinition<Value>): ColumnDefinition<Value | null> => ({
  ...column,
  isNullable: true,
});
export const zeroByDefault = (): ColumnDefinition<Generated<number>> => ({ type: "integer", default: 0 });

export function generatedId({ isNeverReused = false } = {}): ColumnDefinition<Generated<number>> {
  return { type: "integer", isGenerated: true, isNeverReused };
}
