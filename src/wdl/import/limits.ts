// The limits on what one import may read.

import { Problem } from "../../core/problem.ts";
import { formatNumber } from "../../core/text.ts";
import type { Flow } from "../definitions/model.ts";

const MB = 2 ** 20;

/** The size of one JSON or XML file, unpacked. */
export const MAX_DOCUMENT_BYTES = 64 * MB;
export const MAX_ZIP_BYTES = 512 * MB;
/**
 * This limit and the next count a zip together with the zips inside it. An entry that is never read counts no bytes.
 */
export const MAX_ZIP_ENTRIES = 50_000;
export const MAX_UNPACKED_BYTES = 128 * MB;
export const MAX_ZIP_DEPTH = 3;

/**
 * Five times what Power Automate allows. Each action has a few sets with one bit for every action, so memory grows with
 * the square.
 */
const MAX_ACTIONS = 2_500;

/**
 * Memory is counted in parts, and a plain JSON value costs one part. This limit allows some thousands of ordinary
 * flows.
 */
const MAX_PARTS = 5_000_000;
const PARTS_PER_FLOW = 100;
const PARTS_PER_STEP = 20;

/**
 * The parts that each character costs, by its code. Control characters cost a little. Characters count inside strings
 * too, since a string may hold JSON or expressions.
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

export function requireAtMost(limit: number, bytes: number, what: string): void {
  if (bytes <= limit) return;
  throw new Problem({
    code: "too-large",
    problem: `${what} is larger than the limit of ${limit / MB} MB.`,
    mend: "Export fewer flows at a time.",
  });
}

/**
 * Limits the memory that one file or zip may take to read and check. Size in bytes is a poor guide: `[0,0,0]` takes a
 * hundred times the memory of a text as long, and packs a thousand to one. A refused file is not counted, so the
 * smaller files of a zip are still read.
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
