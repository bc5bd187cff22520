// Reads a configuration as plain data, without its schema. Its `${NAME}` variables may or may not have been filled in.
import type { Json, JsonObject } from "../../core/json.ts";
import { readDuration } from "../../core/settings.ts";
import { objectAt, textAt, valueAt } from "../../wdl/definitions/values.ts";

interface RawConfiguration {
  settings: JsonObject;
}

export type RawEntry = [name: string, settings: Json];

export function sourcesOf({ settings }: RawConfiguration): RawEntry[] {
  return Object.entries(objectAt(settings, "sources"));
}

export function routesOf({ settings }: RawConfiguration): RawEntry[] {
  return Object.entries(objectAt(settings, "routes"));
}

/** The sources whose events a route takes. */
export function sourcesFeeding(route: Json, raw: RawConfiguration): RawEntry[] {
  const names = textsAt(route, "source");
  return sourcesOf(raw).filter(([name]) => names.includes(name));
}

/** Whether any of the keys has a truthy value. An unfilled variable counts as set, and an empty list does not. */
export function isSet(owner: Json | undefined, ...keys: string[]): boolean {
  return keys.some((key) => [valueAt(owner, key)].flat().some(Boolean));
}

/** The texts of a setting that takes one text or a list of texts. */
export function textsAt(owner: Json | undefined, ...keys: string[]): string[] {
  return [valueAt(owner, ...keys)].flat().filter((value) => typeof value === "string");
}

/** In milliseconds. Undefined if the setting is missing or is an unfilled variable. */
export function durationAt(owner: Json | undefined, ...keys: string[]): number | undefined {
  return readDuration(textAt(owner, ...keys)?.trim() ?? "");
}
