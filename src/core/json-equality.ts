import { ExactNumber, isJsonObject, type Json, member } from "./json.ts";

/**
 * Deep equality, in which the order of keys does not count and the spelling of numbers does. Node's own comparison is
 * many times slower.
 */
export function isEqualJson(one: Json | undefined, other: Json | undefined): boolean {
  if (one === other) return true;
  if (one instanceof ExactNumber) return other instanceof ExactNumber && one.text === other.text;
  if (Array.isArray(one)) {
    if (!Array.isArray(other) || one.length !== other.length) return false;
    return one.every((item, index) => isEqualJson(item, other[index]));
  }
  if (!isJsonObject(one) || !isJsonObject(other)) return false;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => isEqualJson(one[key], member(other, key)));
}
