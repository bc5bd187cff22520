// The tables as both databases have them. Times are milliseconds since 1970 by the store's clock.
// A store that was migrated has its columns in another order than a new one, so a statement always names them.

import type { Selectable } from "kysely";
import { DELIVERY_TABLES } from "./deliveries.ts";
import { EVENT_TABLES, SEARCH_TABLES } from "./events.ts";
import { JOB_TABLES, type JOBS_VIEW } from "./jobs.ts";
import { MONITORING_TABLES } from "./monitoring.ts";
import { OPERATION_TABLES } from "./operations.ts";
import type { ColumnDefinition, TableDefinition } from "./table.ts";

export { PAYLOAD_REMOVALS, type PayloadRemoval } from "./events.ts";
export { JOB_SQL } from "./jobs.ts";
export type { ColumnDefinition, TableDefinition } from "./table.ts";

/**
 * The version of the tables. Changing a table after its release needs a new number, and a migration in `migrations.ts`.
 */
export const FORMAT = 2;

const DECLARED = {
  ...EVENT_TABLES,
  ...JOB_TABLES,
  ...DELIVERY_TABLES,
  ...OPERATION_TABLES,
  ...MONITORING_TABLES,
  ...SEARCH_TABLES,
};

export type TableName = keyof typeof DECLARED;
export const SCHEMA: Record<TableName, TableDefinition> = DECLARED;
export const TABLE_NAMES = Object.keys(SCHEMA) as TableName[];

type Values<Columns> = { [Name in keyof Columns]: Columns[Name] extends ColumnDefinition<infer Value> ? Value : never };

/** The tables and the view, as Kysely takes them. */
export type Tables = { [Name in TableName]: Values<(typeof DECLARED)[Name]["columns"]> } & {
  jobs: Values<typeof JOBS_VIEW>;
};

export type RowOf<Name extends keyof Tables> = Selectable<Tables[Name]>;
