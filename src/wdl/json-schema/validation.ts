import { hash } from "node:crypto";
import type { ErrorObject, ValidateFunction } from "ajv";
import { getOrMake } from "../../core/collections.ts";
import { ExactNumber, type Json, type JsonObject, setMember } from "../../core/json.ts";
import type { Meter } from "../../core/step-meter.ts";
import { canonicalJson } from "../rows/columns.ts";

type AjvContext = Parameters<ValidateFunction>[1];

/** The members that Ajv's code reads from a validating function after calling it. */
interface CachedResult {
  errors: ErrorObject[] | null;
  evaluated: ValidateFunction["evaluated"];
}

/** How many violations are reported. Validation stops looking after this many. */
export const MAX_VIOLATIONS = 5;
/**
 * The result of a `$ref` is cached only if it took this many budget steps. A cheaper result is quicker to work out
 * again.
 */
const MIN_STEPS_TO_CACHE = 300;
const STEPS_PER_REFERENCE = 8;
/**
 * The budget steps that even the smallest body gets. The number is low, because every event of a batch gets this many.
 */
const BASE_STEPS = 100_000;
/**
 * A schema with many alternatives tries each of them on every item. So each character of the body adds extra budget
 * steps, up to a cap that keeps large bodies from taking too long.
 */
const EXTRA_STEPS = { perCharacter: 200, atMost: 10_000_000 };
const STEPS_PER_CHARACTER = 8;

/**
 * V8 keeps an object with more keys than this as a hash table, and sorts the keys each time they are listed. So the
 * list is cached.
 */
const MANY_KEYS = 100;
/**
 * A longer fingerprint is replaced by its digest, so that a nested value's text is not copied again at each level above
 * it.
 */
const MAX_FINGERPRINT_LENGTH = 512;
const STEPS_PER_FINGERPRINT = 12;

/**
 * The validation of one body. Ajv's generated code has this object as `this`, and the patched keywords call its
 * methods.
 */
export class Validation {
  readonly meter: Meter;
  readonly body: AjvDocument;
  readonly #results = new Map<ValidateFunction, Map<unknown, CachedResult>>();

  constructor(value: Json, meter: Meter) {
    this.meter = meter;
    this.body = new AjvDocument(value);
    meter.start(budgetFor(this.body.size));
  }

  /** The first few violations. Throws `OutOfSteps` if the body's budget runs out first. */
  violations(validate: ValidateFunction): ErrorObject[] {
    const { holder } = this.body;
    const context = { parentData: holder, parentDataProperty: 0 };
    this.follow(validate, holder[0], context as unknown as AjvContext);
    return validate.errors ?? [];
  }

  keysOf(object: object): string[] {
    const keys = this.body.keysOf(object);
    this.meter.spend(keys.length);
    return keys;
  }

  isAmong(fingerprints: Set<string>, data: unknown, parent: unknown, key: string | number): boolean {
    // A string is used as it is: under `propertyNames` it is a property's name, and so cannot be found as
    // `parent[key]`.
    const value = typeof data === "string" ? data : this.body.exact(parent, key);
    return fingerprints.has(this.body.fingerprint(value, this.meter));
  }

  /** The indexes of the first two items of an array that are equal. */
  equalItems(items: unknown[]): [number, number] | undefined {
    const indexes = new Map<string, number>();
    for (let index = 0; index < items.length; index++) {
      const fingerprint = this.body.fingerprint(this.body.exact(items, index), this.meter);
      const earlier = indexes.get(fingerprint);
      if (earlier !== undefined) return [earlier, index];
      indexes.set(fingerprint, index);
    }
    return undefined;
  }

  /**
   * Applies the schema that a `$ref` points to, and leaves the errors on `validate` as a direct call would.
   * Alternatives that refer to the same schema would each apply it to the same value, doubling the work at each level
   * of nesting. So costly results are cached.
   */
  follow(validate: ValidateFunction, data: unknown, context: AjvContext): boolean {
    this.meter.spend(STEPS_PER_REFERENCE);
    // A number is cached by its exact value, since two different numbers may round to the same double.
    const value =
      typeof data === "number" && context ? this.body.exact(context.parentData, context.parentDataProperty) : data;
    const known = this.#results.get(validate)?.get(value);
    if (known) {
      const { errors, evaluated } = copyOf(known);
      validate.errors = errors;
      if (validate.evaluated) Object.assign(validate.evaluated, evaluated);
      return known.errors === null;
    }
    const before = this.meter.spent;
    const isValid = validate.call(this, data, context);
    validate.errors?.splice(MAX_VIOLATIONS);
    if (this.meter.spent - before >= MIN_STEPS_TO_CACHE) {
      getOrMake(this.#results, validate, () => new Map()).set(value, copyOf(validate));
    }
    return isValid;
  }
}

function budgetFor(size: number): number {
  return BASE_STEPS + Math.min(size * EXTRA_STEPS.perCharacter, EXTRA_STEPS.atMost) + size * STEPS_PER_CHARACTER;
}

/**
 * A cached result is copied, because Ajv's code appends to the errors and to the evaluated properties that a call
 * returns.
 */
function copyOf({ errors, evaluated }: Partial<CachedResult>): CachedResult {
  const props = typeof evaluated?.props === "object" ? { props: { ...evaluated.props } } : undefined;
  return { errors: errors?.slice() ?? null, evaluated: evaluated && { ...evaluated, ...props } };
}

/**
 * A body or a schema as Ajv reads it, with each `ExactNumber` rounded to a double. `exact` gives the original values.
 */
export class AjvDocument {
  /** The value, wrapped in an array so that `exact` can find it by parent and key, like any of its parts. */
  readonly holder: unknown[];
  /** About the length of the value as compact JSON. */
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

  /** A text that two values share only if they are equal. */
  fingerprint(value: Json, meter?: Meter): string {
    const isNested = typeof value === "object";
    const known = isNested ? this.#digests.get(value) : undefined;
    if (known) return known;
    const text = canonicalJson(value, (part) => this.fingerprint(part, meter));
    meter?.spend(STEPS_PER_FINGERPRINT + (text.length >> 3));
    if (text.length <= MAX_FINGERPRINT_LENGTH) return text;
    const digest = `#${hash("sha256", text, "base64")}`;
    if (isNested) this.#digests.set(value, digest);
    return digest;
  }

  /** Rounds the exact numbers in a value. An array or object is copied only if it holds one. */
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
