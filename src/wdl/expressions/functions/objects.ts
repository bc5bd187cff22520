import { isJsonObject, type Json, type JsonObject, member, setMember } from "../../../core/json.ts";
import { findKey } from "../values/properties.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

export const objects: FunctionFamily = {
  "addProperty(object, name, value)": addProperty,
  "setProperty(object, name, value)": setProperty,
  "removeProperty(object, name)": removeProperty,
  "mergeObjects(base, overlay)": (call) => mergeObjects(call.object(0), call.object(1)),
};

function existingKey(call: Invocation): string | undefined {
  return findKey(call.object(0), call.string(1));
}

function addProperty(call: Invocation): JsonObject {
  if (existingKey(call) === undefined) return setProperty(call);
  throw call.invalid(1, "a name that the object lacks", "Use setProperty() to replace a value.");
}

function setProperty(call: Invocation): JsonObject {
  return { ...call.object(0), [existingKey(call) ?? call.string(1)]: call.part(2) };
}

function removeProperty(call: Invocation): JsonObject {
  const removed = existingKey(call);
  return Object.fromEntries(Object.entries(call.object(0)).filter(([key]) => key !== removed));
}

function mergeObjects(base: JsonObject, overlay: JsonObject): JsonObject {
  // findKey for each name would be quadratic, and both objects may come from a payload.
  const spellings = new Map(Object.keys(base).map((key) => [key.toLowerCase(), key]));
  const merged = { ...base };
  for (const [name, value] of Object.entries(overlay)) {
    const key = Object.hasOwn(base, name) ? name : (spellings.get(name.toLowerCase()) ?? name);
    setMember(merged, key, merge(member(base, key), value));
  }
  return merged;
}

function merge(base: Json | undefined, overlay: Json): Json {
  if (isJsonObject(base) && isJsonObject(overlay)) return mergeObjects(base, overlay);
  if (!Array.isArray(base) || !Array.isArray(overlay)) return overlay;
  return [...overlay.map((item, index) => merge(base[index], item)), ...base.slice(overlay.length)];
}
