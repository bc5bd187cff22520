// What one file or zip may cost to read and check. Its bytes do not tell: `[0,0,0]` takes a hundred times the memory of
// a long text of the same size, and packs a thousand to one.
import { Problem } from "../../core/problem.ts";
import type { Flow } from "../definitions/model.ts";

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
