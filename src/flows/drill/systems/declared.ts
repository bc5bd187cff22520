// What a user can say of tables and lists that an export does not.
import { z } from "zod";
import type { JsonObject } from "../../../core/json.ts";
import { oneOrMore } from "../../../core/settings.ts";

const MAX_ROWS = 5_000;

const name = z.string().trim().min(1);

const table = z.strictObject({
  keys: z
    .array(oneOrMore(name))
    .default([])
    .describe("Alternate keys, or columns with unique values. Each is a column, or a list of columns."),
  rows: z
    .array(z.record(z.string(), z.unknown()) as z.ZodType<JsonObject, JsonObject>)
    .max(MAX_ROWS)
    .default([])
    .describe("What it holds at the start, as the connector gives it."),
});

export const declaredTablesSchema = z.strictObject({
  account: name.optional().describe("The id or address of the account under which the flows write."),
  tables: z.record(name, table).default({}).describe("By the name or id that the flows use for the table or list."),
});

export type DeclaredTables = z.output<typeof declaredTablesSchema>;
