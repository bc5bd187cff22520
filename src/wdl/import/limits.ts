// The limits on what one import may read.

import { Problem } from "../../core/problem.ts";
import { formatNumber } from "../../core/text.ts";
import type { Flow } from "../definitions/model.ts";

const MB = 2 ** 20;

/** The size of one JSON or XML file, unpacked. */
export const MAX_DOCUMENT_BYTES = 64 * MB;
export const MAX_ZIP_BYTES = 512 * MB;
/**
 * The entry and byte limits below are totals for a zip and all zips inside it. Only entries that are read count as
 * unpacked bytes.
 */
export const MAX_ZIP_ENTRIES = 50_000;
export const MAX_UNPACKED_BYTES = 128 * MB;
export const MAX_ZIP_DEPTH = 3;

/**
 * Five times what Power Automate allows. Each action has a few sets with one bit for every action, so memory grows with
 * the square of the number of actions.
 */
const MAX_ACTIONS = 2_500;

/**
 * Memory is estimated in "parts": one part is what a plain JSON value takes once parsed. This limit allows some
 * thousands of ordinary flows.
 */
const MAX_PARTS = 5_000_000;
const PARTS_PER_FLOW = 100;
const PARTS_PER_STEP = 20;

/**
 * The estimated memory, in parts, for each ASCII character of a file, by character code. A character costs what it
 * tends to start: `@` an expression, `{` an object. It counts inside a string too, since a string may hold JSON or
 * expressions.
 */
const PARTS_BY_CODE = new Float64Array(128).fill(0.2, 0, " ".charCodeAt(0));
const PARTS_OF_CHARACTERS: [characters: string, parts: number][] = [
  ["@", 12],
  ["(<", 4],
  ["{[.", 2],
  [",=", 1],
  ['"\\*', 0.25],
];
for (const [characters, parts] of PARTS_OF_CHARACTERS)
  for (const character of characters) PARTS_BY_CODE[character.charCodeAt(0)] = parts;

export function requireFewActions(count: number): void {
  if (count <= MAX_ACTIONS) return;
  throw new Problem({
    code: "too-large",
    problem: `A flow in it has more than ${formatNumber(MAX_ACTIONS)} actions.`,
    mend: "Move some of them to child flows. Power Automate and Logic Apps allow 500.",
  });
}

export function requireBytesAtMost(limit: number, bytes: number, what: string): void {
  if (bytes <= limit) return;
  throw new Problem({
    code: "too-large",
    problem: `${what} is larger than the limit of ${limit / MB} MB.`,
    mend: "Export fewer flows at a time.",
  });
}

/**
 * Limits the memory that one file or zip may take to read and check. Its size in bytes is a poor guide: once parsed,
 * `[0,0,0,…]` takes a hundred times the memory of a string as long, and in a zip it shrinks a thousandfold. A refused
 * file uses none of the budget, so a zip's smaller files are still read.
 */
export class ImportBudget {
  #used = 0;

  /** Call this before the text is parsed. */
  takeText(text: string): void {
    let parts = 0;
    for (let at = 0; at < text.length && parts <= MAX_PARTS; at++) {
      const code = text.charCodeAt(at);
      if (code < PARTS_BY_CODE.length) parts += PARTS_BY_CODE[code] ?? 0;
    }
    this.#take(parts);
  }

  takeFlow({ triggers, allActions, parameters }: Flow): void {
    this.#take(PARTS_PER_FLOW + PARTS_PER_STEP * (triggers.length + allActions.length + parameters.length));
  }

  #take(parts: number): void {
    if (this.#used + parts > MAX_PARTS) {
      throw new Problem({
        code: "too-large",
        problem: `It holds too many values, expressions and actions: one file or zip may have ${formatNumber(MAX_PARTS)} parts.`,
        mend: "Export fewer flows at a time, or unpack the zip and name its folder.",
      });
    }
    this.#used += parts;
  }
}
