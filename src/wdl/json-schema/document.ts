import { hash } from "node:crypto";
import { ExactNumber, type Json, type JsonObject, setMember } from "../../core/json.ts";
import type { Meter } from "../../core/patterns/meter.ts";
import { canonicalJson } from "../rows/canonical.ts";

/** An object with more keys than this is a hash table in V8, which has to sort them each time that they are listed. */
const MANY_KEYS = 100;
/** Longer text is replaced by its digest, so that a nested value is written once, and not again for each level above. */
const MAX_IDENTITY_LENGTH = 512;
const STEPS_PER_IDENTITY = 12;

/** A body or a schema in the form that Ajv reads, which has only JavaScript's numbers. The exact values stay at hand. */
export class AjvDocument {
  /** An array of one item, so that the whole value has a parent as each of its parts does. */
  readonly holder: unknown[];
  /** About its length as compact JSON. */
  size = 0;
  readonly #originals = new Map<unknown, Json>();
  readonly #manyKeys = new Map<object, string[]>();
  readonly #digests = new Map<Json, string>();

  constructor(value: Json) {
    this.holder = this.#rounded([value]) as unknown[];
  }

  /** What `parent[key]` was before its numbers were rounded. */
  exact(parent: unknown, key: string | number): Json {
    return ((this.#originals.get(parent) ?? parent) as JsonObject)[key] ?? null;
  }

  keysOf(object: object): string[] {
    return this.#manyKeys.get(object) ?? Object.keys(object);
  }

  /** Text that only equal values share. */
  identity(value: Json, meter?: Meter): string {
    const isNested = typeof value === "object";
    const known = isNested ? this.#digests.get(value) : undefined;
    if (known) return known;
    const text = canonicalJson(value, (part) => this.identity(part, meter));
    meter?.spend(STEPS_PER_IDENTITY + (text.length >> 3));
    if (text.length <= MAX_IDENTITY_LENGTH) return text;
    const digest = `#${hash("sha256", text, "base64")}`;
    if (isNested) this.#digests.set(value, digest);
    return digest;
  }

  /** Only an array or an object that holds an exact number is copied. */
  #rounded(value: Json): Json {
    if (value instanceof ExactNumber) {
      this.size += value.text.length;
      return Number(value.text);
    }
    this.size += typeof value === "string" ? value.length + 3 : 3;
    if (typeof value !== "object" || value === null) return value;
    const copy = Array.isArray(value) ? this.#roundedItems(value) : this.#roundedMembers(value);
    if (copy !== value) this.#originals.set(copy, value);
    return copy;
  }

  #roundedItems(items: Json[]): Json[] {
    let copy = items;
    items.forEach((item, index) => {
      const rounded = this.#rounded(item);
      if (rounded === item) return;
      if (copy === items) copy = [...items];
      copy[index] = rounded;
    });
    return copy;
  }

  #roundedMembers(object: JsonObject): JsonObject {
    const keys = Object.keys(object);
    let copy = object;
    for (const key of keys) {
      this.size += key.length + 3;
      const value = object[key] ?? null;
      const rounded = this.#rounded(value);
      if (rounded === value) continue;
      if (copy === object) copy = { ...object };
      setMember(copy, key, rounded);
    }
    if (keys.length > MANY_KEYS) this.#manyKeys.set(copy, keys);
    return copy;
  }
}
