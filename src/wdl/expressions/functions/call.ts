import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import { ExpressionError } from "../error.ts";
import { type Culture, EN_US } from "../formats/culture.ts";
import { findCulture } from "../formats/intl-culture.ts";
import { spend } from "../limits.ts";
import type { SourceSpan } from "../parser.ts";
import { excerpt } from "../quote.ts";
import type { Evaluate, EvaluatedPart, ExpressionScope } from "../scope.ts";
import { describeType, type Numeric, toNumeric } from "../values/types.ts";

export type FunctionBody = (call: Invocation) => Json;

/** Functions by their signatures. In a signature, `name?` is optional and `names…` stands for one or more arguments. */
export type FunctionFamily = Record<string, FunctionBody>;

export interface FunctionCost {
  /** The budget steps for the call itself. */
  call: number;
  /** The budget steps for one argument, or for the result. */
  of(value: Json): number;
}

interface Argument {
  span: SourceSpan;
  evaluate: Evaluate;
}

export interface CallSite {
  name: string;
  start: number;
  args: Argument[];
  cost: FunctionCost;
  /** Set in a route's key, where a null must not become part of the result. */
  refusesNull: boolean;
}

/**
 * The budget steps for loading a culture, which is .NET's word for a locale. They are spent at each use, so that the
 * count does not depend on the cache.
 */
const STEPS_PER_CULTURE = 10_000;

/**
 * One call of a function, as the function's body sees it. Each argument is evaluated when first asked for, which lets
 * `if` skip one.
 */
export class Invocation {
  readonly scope: ExpressionScope;
  readonly #site: CallSite;
  readonly #values: Json[] = [];

  constructor(site: CallSite, scope: ExpressionScope) {
    this.#site = site;
    this.scope = scope;
  }

  has(index: number): boolean {
    return index < this.#site.args.length;
  }

  /** The index of every argument, for a function that takes any number. */
  get indexes(): number[] {
    return this.#site.args.map((_, index) => index);
  }

  value(index: number): Json {
    let value = this.#values[index];
    if (value === undefined) {
      value = this.#argument(index).evaluate(this.scope);
      // Spent before the function works on the value, so that too large a value is refused before the work is done.
      spend(1 + this.#site.cost.of(value));
      this.#values[index] = value;
    }
    return value;
  }

  values(): Json[] {
    return this.indexes.map((index) => this.value(index));
  }

  /** The arguments that the function has asked for. */
  evaluated(): EvaluatedPart[] {
    return this.#values.flatMap((value, index) => ({ source: this.#argument(index).span.source, value }));
  }

  /** An argument that becomes part of the result. In a route's key, a null is refused. */
  part(index: number): Json {
    const value = this.value(index);
    if (value === null && this.#site.refusesNull) throw nullKeyPart(this.#argument(index).span);
    return value;
  }

  /** An array whose items become part of the result. In a route's key, a null item is refused. */
  parts(index: number): Json[] {
    const items = this.array(index);
    if (this.#site.refusesNull && items.includes(null)) throw nullKeyPart(this.#argument(index).span, "holds a null");
    return items;
  }

  boolean(index: number): boolean {
    const value = this.value(index);
    if (typeof value !== "boolean") throw this.wrongType(index, "a boolean");
    return value;
  }

  string(index: number): string {
    const value = this.value(index);
    if (typeof value !== "string") throw this.wrongType(index, "a string");
    return value;
  }

  number(index: number): Numeric {
    const number = toNumeric(this.value(index));
    if (number === undefined) throw this.wrongType(index, "a number");
    return number;
  }

  /**
   * An integer for a count or a position. Digits lost beyond 2^53 do not matter, since such a value is out of range
   * anyway.
   */
  integer(index: number): number {
    const number = toNumeric(this.value(index));
    if (typeof number !== "bigint") throw this.wrongType(index, "an integer");
    return Number(number);
  }

  array(index: number): Json[] {
    const value = this.value(index);
    if (!Array.isArray(value)) throw this.wrongType(index, "an array");
    return value;
  }

  sequence(index: number): string | Json[] {
    const value = this.value(index);
    if (typeof value !== "string" && !Array.isArray(value)) throw this.wrongType(index, "a string or an array");
    return value;
  }

  object(index: number): JsonObject {
    const value = this.value(index);
    if (!isJsonObject(value)) throw this.wrongType(index, "an object");
    return value;
  }

  wrongType(index: number, expected: string): ExpressionError {
    const value = this.value(index);
    const mend =
      value === null
        ? "Check the name against the event. If the value may be absent, give it a default with coalesce()."
        : "Convert it first, with a function such as string(), int() or json().";
    return this.#refuse("wrong-type", index, expected, describeType(value), mend);
  }

  /** The error for an argument that has the right type but an unusable value. */
  invalid(index: number, expected: string, mend = "Correct it, or test it first with if()."): ExpressionError {
    return this.#refuse("invalid-value", index, expected, "not", mend);
  }

  #refuse(code: string, index: number, expected: string, found: string, mend: string): ExpressionError {
    const { start, source } = this.#argument(index).span;
    const rule = `Argument ${index + 1} of ${this.#site.name}() must be ${expected}`;
    return new ExpressionError(start, { code, problem: `${rule}, but ${excerpt(source)} is ${found}.`, mend });
  }

  #argument(index: number): Argument {
    const argument = this.#site.args[index];
    if (!argument) throw new Error(`${this.#site.name}() read argument ${index + 1} without checking that it has one.`);
    return argument;
  }
}

export function nullKeyPart(
  { start, source }: SourceSpan,
  finding: "is null" | "holds a null" = "is null",
): ExpressionError {
  return new ExpressionError(start, {
    code: "null-key-part",
    problem: `${excerpt(source)} ${finding}, so different events could get the same key.`,
    mend: "Check the name against the event. If the value may be absent, give it a default with coalesce().",
  });
}

/** The culture that an optional locale argument names. */
export function cultureArgument(call: Invocation, index: number): Culture {
  if (!call.has(index)) return EN_US;
  const found = findCulture(call.string(index));
  if (!found) throw call.invalid(index, "a known locale", "Name a language and a region, as in 'en-US' or 'pt-BR'.");
  if (found !== EN_US) spend(STEPS_PER_CULTURE);
  return found;
}
