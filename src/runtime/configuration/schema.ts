// The schema of a whole onceflow.yaml.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { accessSettings } from "../../api/access/settings.ts";
import { folderPath } from "../../clients/disk/folder-setting.ts";
import { size } from "../../core/settings.ts";
import { suggest } from "../../core/text.ts";
import { containerKeys } from "../../integrations/blob/settings.ts";
import { alertSettings } from "../../operations/alerts/settings.ts";
import { tracingSettings } from "../../operations/tracing/tracing.ts";
import { retentionSettings } from "../../operations/upkeep/retention.ts";
import { checkFormerNames, name } from "./names.ts";
import { routeSchema } from "./route-schema.ts";
import { byType, sourceSchema } from "./source-schema.ts";

/** Durations are in milliseconds, sizes are in bytes, and expressions are compiled. */
export type Configuration = z.output<ReturnType<typeof configurationSchema>>;
export type SourceSettings = Configuration["sources"][string];
export type RouteSettings = Configuration["routes"][string];

/** What the schema needs to know beyond the settings themselves. */
interface SchemaContext {
  /** The folder from which relative paths start. */
  folder: string;
  sourceNames: readonly string[];
  routeNames?: readonly string[];
}

/** What `checkReferences` reads. It cannot take a `Configuration`, since that type is inferred from the schema. */
interface CheckedSettings {
  publicUrl?: string | undefined;
  sources: Record<
    string,
    { type: string; reply?: { route: string } | undefined; splitOn?: unknown; split?: unknown; readTwice?: boolean }
  >;
  routes: Record<string, { source: string[]; fetch?: unknown; lookup?: unknown; target: TargetSettings }>;
}

interface TargetSettings {
  type: string;
  callback?: boolean;
  file?: { as: string; linkAbove?: number | undefined } | undefined;
  path?: unknown;
}

const HOLDS_VARIABLE = String.raw`\$\{`;
const STRING_KEYWORDS = ["enum", "pattern", "allOf"];

const folderSnapshots = z.strictObject({
  type: z.literal("folder").describe("Keeps them in a folder. Several nodes need one that they share."),
  path: folderPath.describe("The folder. It is for this installation alone."),
});

const blobSnapshots = z.strictObject({
  type: z.literal("blob").describe("Keeps them in Azure Blob Storage, under a prefix for this installation alone."),
  ...containerKeys,
});

export const snapshotSchema = byType([folderSnapshots, blobSnapshots]);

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

/** Refuses settings that need something which is missing elsewhere in the file, or from `folder`. */
function checkReferences(
  { publicUrl, sources, routes }: CheckedSettings,
  folder: string,
  context: z.RefinementCtx,
): void {
  const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });

  for (const [name, { source, target, fetch, lookup }] of Object.entries(routes)) {
    if (publicUrl === undefined && target.callback) {
      refuse(
        ["routes", name, "target", "callback"],
        "The flow has no address to call back. Add publicUrl at the top of the file.",
      );
    } else if (publicUrl === undefined && target.type === "subscriber") {
      refuse(
        ["routes", name, "target", "type"],
        "The flow has no address at which to unsubscribe. Add publicUrl at the top of the file.",
      );
    }
    if (publicUrl === undefined && (target.file?.as === "link" || target.file?.linkAbove !== undefined)) {
      refuse(
        ["routes", name, "target", "file"],
        "A download link needs an address. Add publicUrl at the top of the file.",
      );
    }
    const module = target.type === "handler" && resolve(folder, String(target.path));
    if (module && !statSync(module, { throwIfNoEntry: false })?.isFile()) {
      const message = `${module} is not a file. Write the module's path, with its extension, from this file's folder.`;
      refuse(["routes", name, "target", "path"], message);
    }
    if (lookup && target.type === "flow") {
      refuse(["routes", name, "lookup"], "A local flow's calls in doubt are settled in the ledger. Remove lookup.");
    }
    if (fetch && target.type === "pull") {
      refuse(
        ["routes", name, "fetch"],
        "A pulled job is handed over as it is stored. Remove fetch, and let the consumer read the record.",
      );
    }
    const fileSource = fetch && [source].flat().find((name) => givesFiles(sources[name]));
    if (fileSource) {
      refuse(
        ["routes", name, "fetch"],
        `The source "${fileSource}" gives files, which are delivered from their copies. Remove fetch.`,
      );
    }
  }

  for (const [name, { reply, splitOn }] of Object.entries(sources)) {
    if (!reply) continue;
    const fedRoutes = Object.keys(routes).filter((route) => [routes[route]?.source].flat().includes(name));
    if (!fedRoutes.includes(reply.route)) {
      const message = `No route of this source is named "${reply.route}". ${suggest(reply.route, fedRoutes)}`;
      refuse(["sources", name, "reply", "route"], message);
    }
    if (splitOn) refuse(["sources", name, "reply"], "A batch of events has no one reply. Remove reply or splitOn.");
  }
}

/** Only a source of files has the setting `readTwice`. A source that splits its files gives rows, not files. */
function givesFiles(source: CheckedSettings["sources"][string] | undefined): boolean {
  return source?.readTwice !== undefined && !source.split;
}

/** The JSON Schema with which an editor completes and checks the file. Draft-07 is the draft that all editors read. */
export function editorSchema(): object {
  const schema = configurationSchema({ folder: ".", sourceNames: [] }).meta({ title: "Onceflow configuration" });
  return z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any", override: allowVariable });
}

/**
 * Lets any value be a `${NAME}` in the editor's schema. An editor checks the file as it is written, with no variable
 * filled in.
 */
function allowVariable({ jsonSchema, path }: { jsonSchema: z.core.JSONSchema.BaseSchema; path: unknown[] }): void {
  const { type } = jsonSchema;
  if (type === "integer" || type === "number" || type === "boolean") {
    Object.assign(jsonSchema, { type: [type, "string"], pattern: HOLDS_VARIABLE });
  } else if (type === "string" && path.at(-1) !== "propertyNames") {
    const rules = Object.entries(jsonSchema).filter(([keyword]) => STRING_KEYWORDS.includes(keyword));
    for (const [keyword] of rules) delete jsonSchema[keyword];
    if (rules.length > 0) jsonSchema.anyOf = [Object.fromEntries(rules), { pattern: HOLDS_VARIABLE }];
  }
}
