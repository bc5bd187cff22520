import { isJsonObject, type Json, type JsonObject, member, setMember } from "../../../core/json.ts";
import { checkPieces, spend, stepsIn, tooLarge } from "../limits.ts";
import { compare, distinct, hasEqualMember, includes } from "../values/compare.ts";
import { findKey, hasProperties, property } from "../values/properties.ts";
import { indexOf } from "../values/search.ts";
import { joinTexts, toText } from "../values/text.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

export const collections: FunctionFamily = {
  "createArray(items…)": (call) => call.indexes.map((index) => call.part(index)),
  "range(start, count)": range,
  "length(sequence)": (call) => call.sequence(0).length,
  "empty(collection)": empty,
  "contains(collection, sought)": contains,
  "first(sequence)": (call) => call.sequence(0).at(0) ?? null,
  "last(sequence)": (call) => call.sequence(0).at(-1) ?? null,
  "take(sequence, count)": (call) => slice(call.sequence(0), 0, count(call, 1)),
  "skip(sequence, count)": (call) => slice(call.sequence(0), count(call, 1)),
  "chunk(sequence, size)": chunk,
  "join(array, separator)": (call) => joinTexts(call.parts(0).map(toText), call.string(1)),
  "reverse(array)": (call) => call.array(0).toReversed(),
  "sort(array, key?)": sort,
  "union(first, others…)": union,
  "intersection(first, others…)": intersection,
};

export const objects: FunctionFamily = {
  "addProperty(object, name, value)": addProperty,
  "setProperty(object, name, value)": setProperty,
  "removeProperty(object, name)": removeProperty,
  "mergeObjects(base, overlay)": (call) => mergeObjects(call.object(0), call.object(1)),
};

const MAX_RANGE_LENGTH = 100_000;
const INT32_MAX = 2 ** 31 - 1;
const A_COLLECTION = "a string, an array or an object";

function count(call: Invocation, index: number): number {
  const integer = call.integer(index);
  if (integer < 0) throw call.invalid(index, "zero or more");
  return integer;
}

/** A slice shares its characters or items with the original, so budget steps are spent only on a new array's length. */
function slice(sequence: string | Json[], start: number, end?: number): Json {
  const cut = sequence.slice(start, end);
  if (Array.isArray(cut)) spend(cut.length / 8);
  return cut;
}

function range(call: Invocation): number[] {
  const start = call.integer(0);
  const length = count(call, 1);
  if (length > MAX_RANGE_LENGTH) throw tooLarge(MAX_RANGE_LENGTH, "items");
  if (start < -INT32_MAX - 1 || start + length > INT32_MAX) throw call.invalid(0, "such that the range fits 32 bits");
  return Array.from({ length }, (_, index) => start + index);
}

function empty(call: Invocation): boolean {
  const collection = call.value(0);
  if (collection === null) return true;
  if (typeof collection === "string" || Array.isArray(collection)) return collection.length === 0;
  if (isJsonObject(collection)) return !hasProperties(collection);
  throw call.wrongType(0, A_COLLECTION);
}

function contains(call: Invocation): boolean {
  const collection = call.value(0);
  if (Array.isArray(collection)) return includes(collection, call.value(1));
  if (typeof collection !== "string" && !isJsonObject(collection)) throw call.wrongType(0, A_COLLECTION);
  const sought = call.string(1);
  spend(stepsIn(sought));
  if (isJsonObject(collection)) return findKey(collection, sought) !== undefined;
  spend(stepsIn(collection));
  return indexOf(collection, sought) !== -1;
}

function chunk(call: Invocation): Json[] {
  const sequence = call.sequence(0);
  const size = call.integer(1);
  if (size < 1) throw call.invalid(1, "one or more");
  const length = Math.ceil(sequence.length / size);
  checkPieces(length);
  return Array.from({ length }, (_, index) => sequence.slice(index * size, (index + 1) * size));
}

function sort(call: Invocation): Json[] {
  const items = call.array(0);
  if (!call.has(1)) return items.toSorted(sortOrder);

  const name = call.string(1);
  const keyed = items.map((item) => {
    const key = isJsonObject(item) ? property(item, name) : undefined;
    if (key === undefined) throw call.invalid(1, "a property of every item");
    return { item, key };
  });
  return keyed.sort((left, right) => sortOrder(left.key, right.key)).map(({ item }) => item);
}

/** Unlike `less()`, sorting accepts booleans: false comes first. */
function sortOrder(left: Json, right: Json): number {
  spend(typeof left === "number" ? 1 / 6 : stepsIn(left) / 2);
  return typeof left === "boolean" && typeof right === "boolean" ? Number(left) - Number(right) : compare(left, right);
}

function union(call: Invocation): Json {
  if (holdsArrays(call)) return distinct(call.indexes.map((index) => call.array(index)));
  const all: JsonObject = {};
  for (const object of call.indexes.map((index) => call.object(index))) {
    for (const key of Object.keys(object)) setMember(all, key, object[key] ?? null);
  }
  return all;
}

function intersection(call: Invocation): Json {
  if (holdsArrays(call)) {
    const arrays = call.indexes.map((index) => call.array(index));
    const others = arrays.slice(1);
    spend(stepsIn(call.value(0)));
    return distinct(arrays.slice(0, 1)).filter((item) => others.every((other) => includes(other, item)));
  }
  const [first = {}, ...others] = call.indexes.map((index) => call.object(index));
  spend(stepsIn(first) * others.length);
  return Object.fromEntries(
    Object.entries(first).filter(([key, value]) => others.every((other) => hasEqualMember(other, key, value))),
  );
}

/** The first argument decides whether all arguments must be arrays or all must be objects. */
function holdsArrays(call: Invocation): boolean {
  const first = call.value(0);
  if (!Array.isArray(first) && !isJsonObject(first)) throw call.wrongType(0, "an array or an object");
  return Array.isArray(first);
}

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
  // Names match in any letter case. They are indexed here, since `findKey` for each name would take quadratic time, and
  // both objects may come from a payload.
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
