// Reads settings as plain data, before any schema has. A variable may or may not have been filled in.
import type { Json, JsonObject } from "../../core/json.ts";
import { readDuration } from "../../core/settings.ts";
import { objectAt, textAt, valueAt } from "../../wdl/definitions/values.ts";

interface Written {
  settings: JsonObject;
}

export type RawEntry = [name: string, settings: Json];

export function sourcesOf({ settings }: Written): RawEntry[] {
  return Object.entries(objectAt(settings, "sources"));
}

export function routesOf({ settings }: Written): RawEntry[] {
  return Object.entries(objectAt(settings, "routes"));
}

/** The sources whose events a route takes. */
export function sourcesFeeding(route: Json, written: Written): RawEntry[] {
  const names = textsAt(route, "source");
  return sourcesOf(written).filter(([name]) => names.includes(name));
}

/** A value that a variable decides counts as set, and an empty list does not. */
export function isSet(owner: Json | undefined, ...keys: string[]): boolean {
  return keys.some((key) => [valueAt(owner, key)].flat().some(Boolean));
}

/** Of a setting that takes one text or a list of them. */
export function textsAt(owner: Json | undefined, ...keys: string[]): string[] {
  return [valueAt(owner, ...keys)].flat().filter((value) => typeof value === "string");
}

/** In milliseconds. Undefined unless it is written out. */
export function durationAt(owner: Json | undefined, ...keys: string[]): number | undefined {
  return readDuration(textAt(owner, ...keys)?.trim() ?? "");
}
