import { z } from "zod";
import { jsonTemplate, keyExpression } from "../../../wdl/expressions/settings.ts";
import { environmentKeys, logicalName, tableName } from "../client/settings.ts";

const key = z
  .record(logicalName, keyExpression)
  .refine((columns) => Object.keys(columns).length > 0, "This key has no column. Add those of an alternate key.");

export const settings = z
  .strictObject({
    type: z.literal("dataverse").describe("Writes a row to a Dataverse table."),
    ...environmentKeys,
    table: tableName,
    mode: z
      .enum(["upsert", "create", "update"])
      .default("upsert")
      .describe("Whether the row is written in any case, only if it is absent, or only if it is there."),
    key: key.optional().describe("The columns of an alternate key, each with an expression for its value."),
    id: keyExpression.optional().describe("In place of a key: an expression for the row's GUID."),
    row: jsonTemplate.optional().describe("The columns to write, which may hold expressions. By default, the body."),
    version: keyExpression
      .optional()
      .describe("For an update: the version number or ETag that the row must still have."),
    idempotent: z
      .boolean()
      .optional()
      .describe(
        "Whether to repeat a write that may have taken effect. By default, only a create or one with a version.",
      ),
  })
  .refine(({ key, id }) => !key !== !id, { path: ["key"], error: "A row is found in one way. Set either key or id." })
  .refine(({ mode, version }) => !version || mode === "update", {
    path: ["version"],
    error: "Only an update can depend on a version. Add mode: update, or remove this.",
  });

export type DataverseTargetSettings = z.output<typeof settings>;
