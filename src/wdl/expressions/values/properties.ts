import type { Json, JsonObject } from "../../../core/json.ts";
import { spend } from "../limits.ts";

/**
 * An object with more keys than this is indexed, so that a loop which reads from it does not scan all keys in each
 * pass.
 */
const MANY_KEYS = 256;
const STEPS_PER_INDEXED_KEY = 4;

/** For each indexed object, its keys by their lower-case form. */
const spellings = new WeakMap<JsonObject, Map<string, string>>();

/** The object's own spelling of a name. Case is ignored, but an exact match comes first. */
export function findKey(object: JsonObject, name: string): string | undefined {
  if (Object.hasOwn(object, name)) return name;
  const lowerName = name.toLowerCase();
  const keys = keysOf(object);
  if (Array.isArray(keys)) return keys.find((key) => key.length === name.length && key.toLowerCase() === lowerName);
  return keys.get(lowerName);
}

export function property(object: JsonObject, name: string): Json | undefined {
  const key = findKey(object, name);
  return key === undefined ? undefined : object[key];
}

export function hasProperties(object: JsonObject): boolean {
  const keys = keysOf(object);
  return !Array.isArray(keys) || keys.length > 0;
}

/**
 * Drops the object's index of keys. Must be called when a key is added to an object that `findKey` may have searched.
 */
export function forgetKeys(object: JsonObject): void {
  spellings.delete(object);
}

function keysOf(object: JsonObject): string[] | Map<string, string> {
  const known = spellings.get(object);
  if (known) return known;
  const keys = Object.keys(object);
  spend(keys.length / 4);
  if (keys.length <= MANY_KEYS) return keys;
  spend(keys.length * STEPS_PER_INDEXED_KEY);
  const index = new Map<string, string>();
  for (const key of keys.reverse()) index.set(key.toLowerCase(), key);
  spellings.set(object, index);
  return index;
}
