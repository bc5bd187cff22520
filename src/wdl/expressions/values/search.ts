// Searches in text that spend budget steps. JavaScript's own searches cannot be interrupted, and can take time
// proportional to the text's length times the sought text's length.
import { spend, stepsIn } from "../limits.ts";

/**
 * The built-in search gets only the first few characters of the sought text, so it is always quick. `isAt` compares the
 * rest.
 */
const HEAD_LENGTH = 8;
const STEPS_PER_REPLACEMENT = 2;

export function indexOf(text: string, sought: string, from = 0): number {
  const head = sought.slice(0, HEAD_LENGTH);
  let at = text.indexOf(head, from);
  while (at !== -1 && !isAt(text, sought, at)) at = text.indexOf(head, at + 1);
  return at;
}

export function lastIndexOf(text: string, sought: string, from = text.length): number {
  const head = sought.slice(0, HEAD_LENGTH);
  let at = text.lastIndexOf(head, from);
  while (at !== -1 && !isAt(text, sought, at)) at = at === 0 ? -1 : text.lastIndexOf(head, at - 1);
  // The built-in `lastIndexOf` is much slower than `indexOf`, so here the distance searched costs budget steps too.
  spend((from - at) / HEAD_LENGTH);
  return at;
}

/**
 * Splits the text at a separator, which must not be empty. After `maxPieces` pieces, the rest of the text is one more
 * piece.
 */
export function splitText(text: string, separator: string, maxPieces = Number.POSITIVE_INFINITY): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (
    let at = indexOf(text, separator);
    at !== -1 && pieces.length < maxPieces;
    at = indexOf(text, separator, start)
  ) {
    pieces.push(text.slice(start, at));
    start = at + separator.length;
  }
  pieces.push(text.slice(start));
  return pieces;
}

/**
 * Replaces each match of a global pattern, which must not match empty text. The built-in `replace` collects all matches
 * first, so the budget could not stop it.
 */
export function replaceEach(text: string, pattern: RegExp, replacement: (match: RegExpExecArray) => string): string {
  const pieces: string[] = [];
  let start = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    spend(STEPS_PER_REPLACEMENT);
    pieces.push(text.slice(start, match.index), replacement(match));
    start = match.index + match[0].length;
  }
  return pieces.join("") + text.slice(start);
}

function isAt(text: string, sought: string, at: number): boolean {
  spend(stepsIn(sought));
  // This is quicker than `startsWith`, which compares one character at a time.
  return text.slice(at, at + sought.length) === sought;
}
