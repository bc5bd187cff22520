import { invalidValue } from "../error.ts";
import { checkPieces, MAX_PIECES } from "../limits.ts";
import { indexOf, lastIndexOf, splitText } from "../values/search.ts";
import { joinTexts, toLower, toText, toUpper } from "../values/text.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

export const strings: FunctionFamily = {
  "concat(values…)": (call) => joinTexts(call.indexes.map((index) => toText(call.part(index)))),
  "toLower(text)": (call) => toLower(call.string(0)),
  "toUpper(text)": (call) => toUpper(call.string(0)),
  "trim(text)": (call) => call.string(0).trim(),
  "replace(text, old, new)": replace,
  "split(text, separator)": (call) => split(call.string(0), call.string(1)),
  "substring(text, start, length?)": substring,
  "slice(text, start, end?)": (call) =>
    call.string(0).slice(call.integer(1), call.has(2) ? call.integer(2) : undefined),
  "startsWith(text, prefix)": (call) => upperCased(call, 0).startsWith(upperCased(call, 1)),
  "endsWith(text, suffix)": (call) => upperCased(call, 0).endsWith(upperCased(call, 1)),
  "indexOf(text, sought)": (call) => indexOf(upperCased(call, 0), upperCased(call, 1)),
  "lastIndexOf(text, sought)": (call) => dotNetLastIndexOf(upperCased(call, 0), upperCased(call, 1)),
  "nthIndexOf(text, sought, occurrence)": nthIndexOf,
  "utf8Length(text)": (call) => Buffer.byteLength(call.string(0)),
  "utf16Length(text)": (call) => call.string(0).length,
};

function upperCased(call: Invocation, index: number): string {
  return toUpper(call.string(index));
}

function replace(call: Invocation): string {
  const text = call.string(0);
  const old = call.string(1);
  if (old === "") throw call.invalid(1, "at least one character long");
  return joinTexts(splitText(text, old), call.string(2));
}

function split(text: string, separator: string): string[] {
  if (separator === "") return [text];
  const pieces = splitText(text, separator, MAX_PIECES);
  checkPieces(pieces.length);
  return pieces;
}

function substring(call: Invocation): string {
  const text = call.string(0);
  const start = call.integer(1);
  const end = call.has(2) ? start + call.integer(2) : text.length;
  if (start >= 0 && start < text.length && end >= start && end <= text.length) return text.slice(start, end);
  throw invalidValue("The start or the length lies outside the text.", "Use slice(), which stops at the text's ends.");
}

function dotNetLastIndexOf(text: string, sought: string): number {
  return sought === "" ? Math.max(0, text.length - 1) : lastIndexOf(text, sought);
}

function nthIndexOf(call: Invocation): number {
  const text = upperCased(call, 0);
  const sought = upperCased(call, 1);
  const occurrence = call.integer(2);
  if (occurrence === 0)
    throw call.invalid(2, "a number other than zero", "Count from 1, or from -1 to start at the end.");

  const step = Math.sign(occurrence);
  let at = step > 0 ? -1 : text.length + 1;
  for (let found = 0; found !== occurrence; found += step) {
    const from = at + step;
    if (from < 0 || from > text.length) return -1;
    at = step > 0 ? indexOf(text, sought, from) : lastIndexOf(text, sought, from);
    if (at === -1) return -1;
  }
  return at;
}
