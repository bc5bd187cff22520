// The settings that decide what becomes of an event. Addresses and credentials are left unread, so none has to be set.
import { dirname } from "node:path";
import { z } from "zod";
import type { Json } from "../../core/json.ts";
import { oneOrMore } from "../../core/settings.ts";
import { STATUS_CLASSES } from "../../integrations/http/classify.ts";
import { lookupSettings } from "../../integrations/http/lookup.ts";
import { pull } from "../../integrations/pull/index.ts";
import type { WebhookSettings } from "../../integrations/webhook/settings.ts";
import { objectAt } from "../../wdl/definitions/values.ts";
import { expression } from "../../wdl/expressions/settings.ts";
import { checkSettings } from "../configuration/check.ts";
import { ConfigurationError, type SettingPath } from "../configuration/error.ts";
import { findLoops } from "../configuration/loops/circles.ts";
import { readText } from "../configuration/read-text.ts";
import { defaultDeadline, routeSchema } from "../configuration/route-schema.ts";
import { sharedSourceKeys } from "../configuration/source-schema.ts";
import type { EnvironmentVariables } from "../configuration/variables.ts";
import { YamlFile } from "../configuration/yaml-file.ts";
import { errorsApartFromVariables, placeholdersFor } from "../review/review.ts";

export type Settings = Awaited<ReturnType<typeof loadSettings>>;
export type Source = Settings["sources"][string];
export type Route = Settings["routes"][string];

const text = z.string().optional();
/** Only whether it is there matters. */
const present = z.unknown().optional();

const target = z.object({
  type: z.string(),
  // A flow lists actions here, which are beyond its start.
  idempotent: z.union([z.boolean(), oneOrMore(z.string()).transform(() => undefined)]).optional(),
  method: z.string().toUpperCase().default("POST"),
  statuses: z.record(z.string(), z.enum(STATUS_CLASSES)).default({}),
  callback: z.boolean().default(false),
  lock: pull.settings.shape.lock,
  table: text,
  mode: text,
  version: present,
});

/** Throws a `ConfigurationError` for a mistake anywhere in the file, and for a variable that a gate or limit needs. */
export async function loadSettings(file: string, env: EnvironmentVariables) {
  const yaml = new YamlFile(file, await readText(file));
  const mistakes = yaml.hasShape ? await errorsApartFromVariables(yaml) : yaml.mistakes;
  if (mistakes.length > 0) throw new ConfigurationError(mistakes);

  const folder = dirname(file);
  const loops = await findLoops({ settings: objectAt(yaml.value([]) as Json), folder });
  const looping = loops.filter(({ isSure }) => isSure).flatMap(({ echoes }) => echoes);

  const source = sourceRules(folder);
  const route = routeRules(yaml.keys(["sources"]));
  const paths = [...pathsOf("sources", source, yaml), ...pathsOf("routes", route, yaml)];
  const needed = new Set(paths.flatMap((path) => yaml.scalars(path)));
  for (const scalar of yaml.scalars([])) if (!needed.has(scalar)) scalar.value = "unread";

  const withDeadline = route.transform((one) => ({
    ...one,
    deadline: one.deadline ?? defaultDeadline(one.target.type),
  }));
  const schema = z.object({
    sources: z.record(z.string(), z.preprocess(withoutOwnReading, source)),
    routes: z.record(z.string(), withDeadline),
  });
  // The target's own writes are played under the first of these, whatever it is.
  const actors = yaml.keys(["routes"]).flatMap((name) => yaml.scalars(["routes", name, "ignoreActors"]));
  return { ...(await checkSettings(yaml, [], schema, { ...placeholdersFor(actors), ...env })), looping };
}

function sourceRules(folder: string) {
  const { mask, ...shared } = sharedSourceKeys(folder);
  const auth = z.object({ type: z.custom<WebhookSettings["auth"]["type"]>().default("none") });
  const own = { type: z.string(), auth: auth.prefault({}), format: text, splitOn: expression.optional(), table: text };
  return z.object({ ...shared, ...own });
}

function routeRules(sourceNames: string[]) {
  const { owner, review, reprocess, ...rules } = routeSchema(sourceNames).in.shape;
  const lookup = z.object({ after: lookupSettings.shape.after });
  return z.object({ ...rules, fetch: present, lookup: lookup.optional(), target });
}

/** A poll applies these two to its items itself. */
function withoutOwnReading(source: unknown): unknown {
  const settings = source as { type: string };
  return settings.type === "poll" ? { ...settings, subject: undefined, version: undefined } : settings;
}

/** The places in the file that `schema` reads of each source or route. */
function pathsOf(section: string, schema: z.ZodObject, yaml: YamlFile): SettingPath[] {
  return yaml.keys([section]).flatMap((name) => leavesOf(schema, [section, name]));
}

function leavesOf(schema: z.core.$ZodType, path: SettingPath): SettingPath[] {
  if (schema === present) return [];
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault) return leavesOf(schema.unwrap(), path);
  if (!(schema instanceof z.ZodObject)) return [path];
  return Object.entries(schema.shape).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}
