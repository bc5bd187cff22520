import { Problem } from "../../core/problem.ts";

/** In characters, as in a flow. The plain text of a template does not count. */
export const MAX_EXPRESSION_LENGTH = 8_192;
/** Calls and indexes inside one another. */
export const MAX_NESTING = 64;
/** The longest text that an expression may make. It may pass on a longer one. */
const MAX_TEXT_LENGTH = 2 ** 24;
/** The most pieces that `split` and `chunk` may make. */
export const MAX_PIECES = 1_000_000;
/** XML is parsed whole, on the thread that serves requests. */
export const MAX_XML_LENGTH = 2 ** 20;
export const MAX_XML_DEPTH = 128;
export const MAX_XPATH_NODES = 50_000;

export function checkTextLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw tooLarge(MAX_TEXT_LENGTH, "characters");
}

export function checkPieces(count: number): void {
  if (count > MAX_PIECES) throw tooLarge(MAX_PIECES, "items");
}

export function tooLarge(limit: number, unit: string): Problem {
  return new Problem({
    code: "too-large",
    problem: `The result would have more than ${limit.toLocaleString("en-US")} ${unit}.`,
    mend: "Work on a smaller part.",
  });
}
