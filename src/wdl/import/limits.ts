// The limits on what one import may read.
import { Problem } from "../../core/problem.ts";
import type { Flow } from "../definitions/model.ts";

const MB = 2 ** 20;

/** Of one JSON or XML file, unpacked. */
export const MAX_DOCUMENT_BYTES = 64 * MB;
export const MAX_ZIP_BYTES = 512 * MB;
/** These two count for a zip together with the zips in it. Entries that are never read take no bytes. */
export const MAX_ZIP_ENTRIES = 50_000;
export const MAX_UNPACKED_BYTES = 128 * MB;
export const MAX_ZIP_DEPTH = 3;

/** Five times what the services allow. A set of its actions takes a bit for each, and each action has a few sets. */
const MAX_ACTIONS = 2_500;

/** A part is what a plain value costs. This is some thousands of ordinary flows. */
const MAX_PARTS = 5_000_000;
const PARTS_PER_FLOW = 100;
const PARTS_PER_STEP = 20;

/**
 * By the code of a character, with a little for line breaks and other controls. They are counted wherever they stand,
 * since a string may hold JSON or expressions.
 */
const PARTS_BY_CODE = new Float64Array(128).fill(0.2, 0, " ".charCodeAt(0));
const SIGNS: [characters: string, parts: number][] = [
  ["@", 12],
  ["(<", 4],
  ["{[.", 2],
  [",=", 1],
  ['"\\*', 0.25],
];
for (const [characters, parts] of SIGNS)
  for (const character of characters) PARTS_BY_CODE[character.charCodeAt(0)] = parts;

export function requireFewActions(count: number): void {
  if (count <= MAX_ACTIONS) return;
  throw new Problem({
    code: "too-large",
    problem: `A flow in it has more than ${MAX_ACTIONS.toLocaleString("en-US")} actions.`,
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

/** What does not fit is refused and not counted, so the smaller files of a zip are still read. */
export class ImportBudget {
  #used = 0;

  /** Before the text is parsed. */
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
        problem: `It holds too many values, expressions and actions: one file or zip may have ${MAX_PARTS.toLocaleString("en-US")} parts.`,
        mend: "Export fewer flows at a time, or unpack the zip and name its folder.",
      });
    }
    this.#used += parts;
  }
}
