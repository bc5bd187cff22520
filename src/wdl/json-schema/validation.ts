import type { ErrorObject, ValidateFunction } from "ajv";
import type { Json } from "../../core/json.ts";
import type { Meter } from "../../core/patterns/meter.ts";
import { AjvDocument } from "./document.ts";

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

type AjvContext = Parameters<ValidateFunction>[1];

/** Has the members that Ajv's code reads from a function which it has called. */
interface CachedResult {
  errors: ErrorObject[] | null;
  evaluated: ValidateFunction["evaluated"];
}

/** The check of one body. The code that Ajv generates has it as `this`, and the keywords call its methods. */
export class Validation {
  readonly meter: Meter;
  readonly body: AjvDocument;
  readonly #verdicts = new Map<ValidateFunction, Map<unknown, CachedResult>>();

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
    const known = this.#verdicts.get(validate)?.get(value);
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
      const verdicts = this.#verdicts.get(validate) ?? new Map<unknown, CachedResult>();
      this.#verdicts.set(validate, verdicts.set(value, copyOf(validate)));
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
