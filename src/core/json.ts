/**
 * A number that JavaScript would not write back as it was read, such as `3544790567247868102` or `1.0`.
 * `text` is a valid JSON number.
 */
export class ExactNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;

/** Keys are data, `__proto__` and `constructor` included: read them with `member` and write them with `setMember`. */
export interface JsonObject {
  [key: string]: Json;
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** The value under exactly this key, if `value` is an object that has it. */
export function member(value: Json | undefined, key: string): Json | undefined {
  return isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function setMember(object: JsonObject, key: string, value: Json): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** The value as a name or an id: a string that is not empty, or a number's digits. Undefined for anything else. */
export function asName(value: Json | undefined): string | undefined {
  if (value instanceof ExactNumber) return value.text;
  if (typeof value === "number") return String(value);
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Compact JSON, with every number's digits kept. */
export function writeJson(value: Json): string {
  return holdsExactNumber(value) ? writeExactly(value) : JSON.stringify(value);
}

function holdsExactNumber(value: Json | undefined): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsExactNumber);
  return value instanceof ExactNumber || Object.values(value).some(holdsExactNumber);
}

function writeExactly(value: Json): string {
  if (value instanceof ExactNumber) return value.text;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  // `+=` is used because `join` would copy a nested value's text again at each level of nesting.
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += text === "" ? writeExactly(item) : `,${writeExactly(item)}`;
    return `[${text}]`;
  }
  for (const [key, item] of Object.entries(value))
    text += `${text === "" ? "" : ","}${JSON.stringify(key)}:${writeExactly(item)}`;
  return `{${text}}`;
}

/**
 * Deep equality that ignores the order of keys, but tells `1` from `1.0`. Node's `isDeepStrictEqual` is many times
 * slower.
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
