// The limits on one evaluation: on the sizes of its results, and a budget for its time and memory. The budget is
// counted in steps, so an expression passes or fails alike on every machine. Evaluation is synchronous, so one counter
// serves the whole process and need not be passed around.

import { ExactNumber, type Json, type JsonObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { formatNumber } from "../../core/text.ts";
import type { Evaluate, ExpressionScope } from "./scope.ts";

/** In characters, as in Power Automate. The plain text around an expression does not count. */
export const MAX_EXPRESSION_LENGTH = 8_192;
/** How deeply calls and indexes may nest. */
export const MAX_NESTING = 64;
/** The longest text that an expression may build. A longer text from the payload may still be passed on unchanged. */
const MAX_TEXT_LENGTH = 2 ** 24;
/** The most pieces that `split` and `chunk` may make. */
export const MAX_PIECES = 1_000_000;
/** In characters. The limit is low because XML is parsed in one go, on the thread that serves requests. */
export const MAX_XML_LENGTH = 2 ** 20;
export const MAX_XML_DEPTH = 128;
export const MAX_XPATH_NODES = 50_000;

/** A budget step is about 0.1 µs of work or 64 bytes of memory: one item of an array, or this many characters. */
const CHARACTERS_PER_STEP = 64;
/** In an object with more properties than this, each property is slower to read, and so costs more steps. */
const MANY_PROPERTIES = 1_000;
const BASE_STEPS = 3_000_000;
/** The budget grows with the input, by enough to go through a large body a few times. */
const STEPS_PER_INPUT_BYTE = 0.3;
/** A value of fewer budget steps is not cached, since measuring it again is quicker than a look in the cache. */
const MIN_STEPS_TO_CACHE = 256;

let limit = Number.POSITIVE_INFINITY;
let spent = 0;

/**
 * The cached results of `stepsIn`. An array's length is kept to detect a stale entry: a flow's array variable grows in
 * place.
 */
const measured = new WeakMap<object, { steps: number; length: number }>();

export function checkTextLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw tooLarge(MAX_TEXT_LENGTH, "characters");
}

export function checkPieces(count: number): void {
  if (count > MAX_PIECES) throw tooLarge(MAX_PIECES, "items");
}

export function tooLarge(limit: number, unit: string): Problem {
  return new Problem({
    code: "too-large",
    problem: `The result would have more than ${formatNumber(limit)} ${unit}.`,
    mend: "Work on a smaller part.",
  });
}

/** Gives each evaluation a budget. A nested evaluation shares the budget of the outer one. */
export function budgeted(evaluate: Evaluate): Evaluate {
  return (scope: ExpressionScope) => {
    if (limit !== Number.POSITIVE_INFINITY) return evaluate(scope);
    limit = BASE_STEPS + Math.floor(STEPS_PER_INPUT_BYTE * (scope.inputBytes ?? 0));
    spent = 0;
    try {
      return evaluate(scope);
    } finally {
      limit = Number.POSITIVE_INFINITY;
      scope.onSpent?.(spent);
    }
  };
}

/** Throws the problem `too-costly` once the budget is used up. Outside an evaluation there is no limit. */
export function spend(steps: number): void {
  spent += steps;
  if (spent <= limit) return;
  throw new Problem({
    code: "too-costly",
    problem: `The expression takes more than its budget of ${formatNumber(limit)} steps.`,
    mend: "Work on smaller arrays and texts, or go through each of them fewer times.",
  });
}

/** The budget steps for reading the whole value once, or for building it. */
export function stepsIn(value: Json): number {
  if (typeof value === "string") return 1 + value.length / CHARACTERS_PER_STEP;
  if (typeof value !== "object" || value === null) return 1;
  if (value instanceof ExactNumber) return 2 + stepsIn(value.text);

  const length = Array.isArray(value) ? value.length : 0;
  const known = measured.get(value);
  if (known?.length === length) return known.steps;
  const steps = 2 + (Array.isArray(value) ? stepsInItems(value) : stepsInProperties(value));
  if (steps >= MIN_STEPS_TO_CACHE) measured.set(value, { steps, length });
  return steps;
}

function stepsInItems(items: Json[]): number {
  let steps = 0;
  for (const item of items) steps += stepsIn(item);
  return steps;
}

function stepsInProperties(object: JsonObject): number {
  const keys = Object.keys(object);
  let steps = keys.length > MANY_PROPERTIES ? 3 * keys.length : 0;
  for (const key of keys) steps += stepsIn(key) + stepsIn(object[key] ?? null);
  return steps;
}
