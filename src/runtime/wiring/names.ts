import { resolve } from "node:path";
import type { HttpUrl } from "../../clients/http/url.ts";
import { shortDigest } from "../../core/crypto.ts";
import { UrlTemplate } from "../../integrations/http/url-template.ts";
import { EVERY_FIELD } from "../../operations/masks.ts";
import type { ConfiguredName } from "../../operations/names.ts";
import type { Configuration, RouteSettings } from "../configuration/schema.ts";

/** The settings that say where a source reads or a target writes. */
// biome-ignore format: a list of words
const LOCATION_KEYS = [
  "url", "path", "name", "table", "site", "list", "library", "user", "driveId", "folder", "account", "container",
  "prefix", "namespace", "queue", "topic", "subscription", "exchange", "cron",
];

/**
 * The sources and routes, each with its traits. If a new name shares a trait with a name that has left the file, it
 * looks like a rename. Sources share a trait if they have the same type, and read the same location or feed the same
 * route or target. Routes share one if they have the same target, or the same source, key and type of target.
 */
export async function configuredNames({ sources, routes, folder }: Configuration): Promise<ConfiguredName[]> {
  const secure = await sourcesOfSecureFlows(Object.values(routes), folder);
  const ofSources = Object.entries(sources).map(([name, source]): ConfiguredName => {
    const fedRoutes = Object.entries(routes).filter(([, route]) => route.source.includes(name));
    const feeds = fedRoutes.flatMap(([route, { target }]) => [route, locationOf(target, folder) ?? target.type]);
    const traits = [locationOf(source, folder), ...feeds.map((one) => [source.type, one])];
    const mask = source.mask ?? (secure.includes(name) ? [EVERY_FIELD] : null);
    return { kind: "source", ...identityOf(name, source, traits), mask };
  });
  const ofRoutes = Object.entries(routes).map(([name, route]): ConfiguredName => {
    const location = locationOf(route.target, folder);
    const fedBy =
      location && !route.key ? [] : route.source.flatMap((source) => [source, sources[source]?.formerly ?? []].flat());
    const traits = [location, ...fedBy.map((source) => [route.target.type, source, route.key?.text])];
    return { kind: "route", ...identityOf(name, route, traits), mask: null };
  });
  return [...ofSources, ...ofRoutes];
}

/** The sources that feed a local flow whose trigger is marked as secure. Their events are masked by default. */
async function sourcesOfSecureFlows(routes: RouteSettings[], folder: string): Promise<string[]> {
  const sources: string[] = [];
  for (const { source, target } of routes) {
    if (target.type !== "flow") continue;
    // Imported here, so that a service with no local flow starts without loading the interpreter.
    const { hasSecureTrigger } = await import("../../integrations/flow/load.ts");
    if (await hasSecureTrigger(target, folder)) sources.push(...source);
  }
  return sources;
}

/** Traits are stored as digests, since an address can be a secret. */
function identityOf(name: string, settings: Pick<RouteSettings, "formerly" | "new">, traits: unknown[]) {
  const digests = traits.filter((trait) => trait !== undefined).map((trait) => shortDigest(JSON.stringify(trait)));
  return { name, formerly: settings.formerly, isNew: settings.new, traits: [...new Set(digests)] };
}

/** Where a source reads or a target writes. Undefined if the settings name no location, as for a webhook. */
function locationOf(settings: { type: string }, folder: string): unknown[] | undefined {
  const values = Object.entries(settings).flatMap(([key, value]: [string, unknown]) => {
    if (!LOCATION_KEYS.includes(key)) return [];
    const url = value instanceof UrlTemplate ? value.fixedStart : value;
    // The URL's query is left out: it holds a flow's signature, which is changed from time to time.
    if (isUrl(url)) return url.origin + url.path.split("?")[0];
    if (typeof value !== "string") return [];
    return key === "path" ? resolve(folder, value) : value;
  });
  return values.length > 0 ? [settings.type, ...values] : undefined;
}

function isUrl(value: unknown): value is HttpUrl {
  return typeof value === "object" && value !== null && "origin" in value && "path" in value;
}
