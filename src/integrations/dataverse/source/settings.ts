import { z } from "zod";
import { oneOrMore } from "../../../core/settings.ts";
import { changeKeys } from "../../shared/changes/settings.ts";
import { environmentKeys, logicalName, tableName } from "../client/settings.ts";

const trackingKeys = (every: string) => ({
  table: tableName,
  columns: oneOrMore(logicalName)
    .optional()
    .describe("The columns to read, a lookup as _name_value. All, if left out."),
  ...changeKeys({ every, start: "now", deletes: true }),
});

export const dataverseSettings = z.strictObject({
  type: z.literal("dataverse").describe("Reads the changes of a Dataverse table."),
  ...environmentKeys,
  ...trackingKeys("1m"),
});

const reconcile = z.strictObject(trackingKeys("5m"));

/** What a webhook source needs to read the environment that calls it. */
export const readBackSettings = z.strictObject({
  ...environmentKeys,
  reconcile: reconcile.optional().describe("Also reads a table's changes, to find those whose message never came."),
});

export type Tracking = z.output<typeof reconcile>;
export type ReadBackSettings = z.output<typeof readBackSettings>;
