import { hash } from "node:crypto";
import type { ErrorObject, ValidateFunction } from "ajv";
import { ExactNumber, type Json, type JsonObject, setMember } from "../../core/json.ts";
import type { Meter } from "../../core/patterns/meter.ts";
import { getOrMake } from "../../core/remembered.ts";
import { canonicalJson } from "../rows/columns.ts";

type AjvContext = Parameters<ValidateFunction>[1];

/** Has the members that Ajv's code reads from a function which it has called. */
interface CachedResult {
  errors: ErrorObject[] | null;
  evaluated: ValidateFunction["evaluated"];
}

/** How many breaches are reported. No more are looked for. */
export const MAX_VIOLATIONS = 5;
/** A verdict that was reached in fewer steps is cheaper to reach again than to keep. */
const STEPS_WORTH_KEEPING = 300;
const STEPS_PER_REFERENCE = 8;
/** Any body may take this many steps. It is small because each item of a batch is given as many. */
const BASE_STEPS = 100_000;
/** A schema with many alternatives tries each on every item, so a body of modest size needs more for its size. */
const EXTRA_STEPS = { perCharacter: 200, atMost: 10_000_000 };
const STEPS_PER_CHARACTER = 8;

/** An object with more keys than this is a hash table in V8, which has to sort them each time that they are listed. */
const MANY_KEYS = 100;
/** Longer text is replaced by its digest, so that a nested value is written once, and not again for each level above. */
const MAX_IDENTITY_LENGTH = 512;
const STEPS_PER_IDENTITY = 12;

/** The check of one body. The code that Ajv generates has it as `this`, and the keywords call its methods. */
export class Validation {
  readonly meter: Meter;
  readonly body: AjvDocument;
  readonly #results = new Map<ValidateFunction, Map<unknown, CachedResult>>();

  constructor(value: Json, meter: Meter) {
    this.meter = meter;
    this.body = new AjvDocument(value);
    meter.start(budgetFor(this.body.size));
  }

  /** The first few breaches. Throws `OutOfSteps` if the body's steps do not suffice to tell. */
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

  isAmong(identities: Set<string>, data: unknown, parent: unknown, key: string | number): boolean {
    // Under `propertyNames`, the data is a key of its parent and not a value.
    const value = typeof data === "string" ? data : this.body.exact(parent, key);
    return identities.has(this.body.identity(value, this.meter));
  }

  /** The indexes of the first two items of an array that are equal. */
  equalItems(items: unknown[]): [number, number] | undefined {
    const indexes = new Map<string, number>();
    for (let index = 0; index < items.length; index++) {
      const identity = this.body.identity(this.body.exact(items, index), this.meter);
      const earlier = indexes.get(identity);
      if (earlier !== undefined) return [earlier, index];
      indexes.set(identity, index);
    }
    return undefined;
  }

  /**
   * Applies a schema that is referred to, and leaves its errors on `validate` as a direct call would.
   * Alternatives that refer to the same schema would each apply it to the same value, and the work would double with
   * each level of nesting. So a costly verdict is kept.
   */
  follow(validate: ValidateFunction, data: unknown, context: AjvContext): boolean {
    this.meter.spend(STEPS_PER_REFERENCE);
    // Two numbers that are rounded alike may differ.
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
    if (this.meter.spent - before >= STEPS_WORTH_KEEPING) {
      getOrMake(this.#results, validate, () => new Map()).set(value, copyOf(validate));
    }
    return isValid;
  }
}

function budgetFor(size: number): number {
  return BASE_STEPS + Math.min(size * EXTRA_STEPS.perCharacter, EXTRA_STEPS.atMost) + size * STEPS_PER_CHARACTER;
}

/** Ajv's code adds to the errors, and to the names of evaluated properties, that a call has given it. */
function copyOf({ errors, evaluated }: Partial<CachedResult>): CachedResult {
  const props = typeof evaluated?.props === "object" ? { props: { ...evaluated.props } } : undefined;
  return { errors: errors?.slice() ?? null, evaluated: evaluated && { ...evaluated, ...props } };
}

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
