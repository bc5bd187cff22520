// Which tables a move or a backup copies between the two databases, and how to read a table in the order of its primary
// key.
import { sql as raw } from "kysely";
import { SCHEMA, TABLE_NAMES, type TableName } from "../schema/index.ts";

/** Duties, concerns and hints to sources matter only to running nodes. Sessions and previews are easily made again. */
const NOT_COPIED: TableName[] = ["duties", "concerns", "hints", "sessions", "previews"];

export const COPIED_TABLES = TABLE_NAMES.filter((table) => !NOT_COPIED.includes(table));

/** How many rows, and how many bytes of them, one statement copies. */
export const MAX_PER_STATEMENT = { items: 500, bytes: 8 * 2 ** 20 };

export type AnyRow = Record<string, unknown>;

/** The name of the table's large or generated column. No table has two of either. */
export function findColumn(table: TableName, trait: "isLarge" | "isGenerated"): string | undefined {
  return Object.entries(SCHEMA[table].columns).find(([, column]) => column[trait])?.[0];
}

export const primaryKeyOf = (table: TableName) => raw.join(SCHEMA[table].key.map((column) => raw.ref(column)));

/** Compares a table's primary key with that of `row`. */
export function comparePrimaryKey(table: TableName, operator: ">" | ">=" | "<=", row: AnyRow | undefined) {
  return raw<boolean>`(${primaryKeyOf(table)}) ${raw.raw(operator)} (${raw.join(SCHEMA[table].key.map((column) => row?.[column]))})`;
}
