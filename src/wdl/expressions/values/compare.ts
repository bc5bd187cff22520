// Equality and order of values, and the searches in arrays that rest on equality.

import { ExactNumber, isJsonObject, type Json, type JsonObject, member } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { compareDecimals, writePlain } from "../../decimal.ts";
import { spend, stepsIn } from "../limits.ts";
import { DecimalNumber, decimalPair, toScaled } from "./decimal.ts";
import { describeType, type Numeric, toNumeric } from "./types.ts";

/** The extra budget steps for a float or a very long number, which is compared by its decimal digits. */
const STEPS_PER_SLOW_NUMBER = 10;
const SMALLEST_WITHOUT_EXPONENT = 1e-6;

/** An array of up to this many items is quicker to scan than to index. */
const MAX_UNINDEXED_ITEMS = 16;

/**
 * For `includes`: the fingerprints of each array's first `count` items. They stay valid because an array never changes,
 * except that a flow's array variable grows at its end.
 */
const indexes = new WeakMap<Json[], { fingerprints: Set<string>; count: number }>();

/** Deep equality, in which `1` equals `1.0`, the order of keys does not count, and text is never coerced. */
export function areEqual(left: Json, right: Json): boolean {
  spend(typeof left === "string" && typeof right === "string" && left.length === right.length ? stepsIn(left) : 1);
  if (left === right) return true;
  if (Array.isArray(left)) return Array.isArray(right) && haveEqualItems(left, right);
  if (isJsonObject(left)) return isJsonObject(right) && haveEqualMembers(left, right);
  if (!(left instanceof ExactNumber || right instanceof ExactNumber)) return false;
  return !Array.isArray(right) && !isJsonObject(right) && fingerprint(left) === fingerprint(right);
}

function haveEqualItems(left: Json[], right: Json[]): boolean {
  return left.length === right.length && left.every((item, index) => areEqual(item, right[index] ?? null));
}

function haveEqualMembers(left: JsonObject, right: JsonObject): boolean {
  const [keys, otherKeys] = [Object.keys(left), Object.keys(right)];
  spend(keys.length + otherKeys.length);
  return keys.length === otherKeys.length && keys.every((key) => hasEqualMember(right, key, left[key] ?? null));
}

export function hasEqualMember(object: JsonObject, key: string, value: Json): boolean {
  const own = member(object, key);
  return own !== undefined && areEqual(own, value);
}

/** A text that two values share exactly when they are equal. With it, searches and set operations take linear time. */
export function fingerprint(value: Json): string {
  if (typeof value === "string") return `"${value.length}:${value}`;
  if (Number.isSafeInteger(value)) return String(value);
  if (Array.isArray(value)) return `[${joined(value.map(fingerprint))}]`;
  if (isJsonObject(value)) {
    const keys = Object.keys(value).sort();
    return `{${joined(keys.map((key) => `${fingerprint(key)}:${fingerprint(value[key] ?? null)}`))}}`;
  }
  const number = toNumeric(value);
  if (number === undefined) return String(value);
  if (typeof number === "bigint") return String(number);
  if (Number.isInteger(number) && !(value instanceof DecimalNumber)) return String(BigInt(number));
  // A shortcut: JavaScript writes such a float with the same digits as the decimal below would have.
  if (typeof value === "number" && Math.abs(value) >= SMALLEST_WITHOUT_EXPONENT) return String(value);
  spend(STEPS_PER_SLOW_NUMBER);
  const scaled = toScaled(value);
  return scaled ? writePlain(scaled.value) : String(number);
}

/** Spends budget steps on the joined text, since each level of a nested value copies the text of the levels below. */
function joined(fingerprints: string[]): string {
  const text = fingerprints.join();
  spend(stepsIn(text));
  return text;
}

/**
 * Negative if `left` is less, zero if equal, else positive. Throws a problem unless given two numbers or two strings.
 */
export function compare(left: Json, right: Json): number {
  if (typeof left === "number" && typeof right === "number") return naturalOrder(left, right);
  if (typeof left === "string" && typeof right === "string") return naturalOrder(left, right);
  spend(STEPS_PER_SLOW_NUMBER);
  const decimals = decimalPair(left, right);
  if (decimals) return compareDecimals(decimals[0].value, decimals[1].value);
  const leftNumber = toNumeric(left);
  const rightNumber = toNumeric(right);
  if (leftNumber !== undefined && rightNumber !== undefined) return naturalOrder(leftNumber, rightNumber);
  throw new Problem({
    code: "wrong-type",
    problem: `It cannot compare ${describeType(left)} with ${describeType(right)}.`,
    mend: "Give it two numbers or two strings: convert with int(), float() or string(), and coalesce() a null.",
  });
}

export function naturalOrder<Value extends string | Numeric>(left: Value, right: Value): number {
  return Number(left > right) - Number(left < right);
}

/**
 * An array is indexed at its second search, so that searching it for each item of another array takes linear time
 * overall.
 */
export function includes(items: Json[], sought: Json): boolean {
  const index = indexes.get(items);
  if (!index) {
    if (items.length > MAX_UNINDEXED_ITEMS) indexes.set(items, { fingerprints: new Set(), count: 0 });
    return items.some((item) => areEqual(item, sought));
  }
  for (; index.count < items.length; index.count++) {
    const item = items[index.count] ?? null;
    spend(1 + stepsIn(item));
    index.fingerprints.add(fingerprint(item));
  }
  spend(stepsIn(sought));
  return index.fingerprints.has(fingerprint(sought));
}

/**
 * The items of all arrays without repeats. Of equal items, the first gives the position and the last gives the value.
 */
export function distinct(arrays: Json[][]): Json[] {
  const byFingerprint = new Map<string, Json>();
  spend(arrays.reduce((count, { length }) => count + length, 0));
  for (const items of arrays) for (const item of items) byFingerprint.set(fingerprint(item), item);
  return [...byFingerprint.values()];
}
