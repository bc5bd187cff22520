import { z } from "zod";
import { accessSettings } from "../../api/access/settings.ts";
import { size } from "../../core/settings.ts";
import { alertSettings } from "../../operations/alerts/settings.ts";
import { tracingSettings } from "../../operations/tracing/settings.ts";
import { retentionSettings } from "../../operations/upkeep/settings.ts";
import { checkFormerNames, name } from "./names.ts";
import { checkReferences } from "./references.ts";
import { routeSchema } from "./route-schema.ts";
import { snapshotSchema } from "./snapshot-schema.ts";
import { sourceSchema } from "./source-schema.ts";

/** What the meaning of a setting depends on, besides its own text. */
export interface SchemaContext {
  /** Where relative paths start. */
  folder: string;
  sourceNames: readonly string[];
  routeNames?: readonly string[];
}

const limits = z.strictObject({
  minFreeDisk: size.prefault("256MB").describe("With less room than this for SQLite, senders are told to wait."),
});

const publicUrl = z
  .string()
  .regex(/^https?:\/\/[^\s?#@]+$/i, "This is not an address. Write one such as https://onceflow.example.com.")
  .transform((url) => url.replace(/\/+$/, ""));

export function configurationSchema({ folder, sourceNames, routeNames = [] }: SchemaContext) {
  return z
    .strictObject({
      sources: z.record(name, sourceSchema(folder)).describe("Where events come from, by name."),
      routes: z.record(name, routeSchema(sourceNames)).describe("Which events go to which target, by name."),
      publicUrl: publicUrl
        .optional()
        .describe("The address at which flows reach this service, for callbacks, subscriptions and status URLs."),
      consoleUrl: publicUrl.optional().describe("The address at which people reach the console, if not publicUrl."),
      alerts: alertSettings({ sources: sourceNames, routes: routeNames }),
      retention: retentionSettings,
      snapshots: snapshotSchema.optional().describe("Where the copies of files are kept, if not in the data folder."),
      tracing: tracingSettings.optional(),
      ...accessSettings(folder),
      limits: limits.prefault({}).describe("Limits of the whole service."),
    })
    .superRefine(checkFormerNames)
    .superRefine((settings, context) => checkReferences(settings, folder, context))
    .transform((settings) => ({ ...settings, folder }));
}

/** Durations are in milliseconds, sizes are in bytes, and expressions are compiled. */
export type Configuration = z.output<ReturnType<typeof configurationSchema>>;
export type SourceSettings = Configuration["sources"][string];
export type RouteSettings = Configuration["routes"][string];
