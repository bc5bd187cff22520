// Reads a timestamp by a format, as .NET's DateTime.ParseExact does.

import { invalidValue } from "../error.ts";
import type { CalendarNames, DateStyle } from "../formats/culture.ts";
import { type DatePattern, type FormatToken, localText, readPattern } from "./format.ts";
import { fullYear, type ParsedTime, timestampOf } from "./parse.ts";
import type { Timestamp } from "./timestamp.ts";

/** How many characters one token of the format matched, and the fields that those characters give. */
type TokenMatch = [length: number, fields: ParsedTime];

const NUMERIC_FIELDS: Partial<Record<string, keyof ParsedTime>> = {
  M: "month",
  d: "day",
  h: "hour",
  H: "hour",
  m: "minute",
  s: "second",
};

/** Throws a problem if the format is not valid, or if the text does not follow it to the letter. */
export function readExactTimestamp(text: string, format: string, style: DateStyle, now: Timestamp): Timestamp {
  const pattern = readPattern(format, style);
  const parsed = format === "" ? undefined : matchPattern(text, pattern);
  const resolved = parsed && resolveHalfOfDay(parsed, pattern.tokens);
  const time = resolved && timestampOf(resolved, now);
  if (time) return time;
  throw invalidValue(
    "The text does not follow the format, or names a day or time that does not exist.",
    "Make the format match letter for letter: dd and MM need two digits, d and M take one or two.",
  );
}

function matchPattern(text: string, { tokens, style }: DatePattern): ParsedTime | undefined {
  const parsed: ParsedTime = {};
  let rest = text;
  for (const [index, token] of tokens.entries()) {
    const match =
      token.kind === "field"
        ? takeField(rest, token.letter, token.width, style)
        : takeLiteral(rest, token, tokens[index + 1], style);
    if (!match || contradicts(parsed, match[1])) return undefined;
    Object.assign(parsed, match[1]);
    rest = rest.slice(match[0]);
  }
  return rest === "" ? parsed : undefined;
}

function contradicts(earlier: ParsedTime, later: ParsedTime): boolean {
  const known = new Map(Object.entries(earlier));
  return Object.entries(later).some(([field, value]) => known.has(field) && known.get(field) !== value);
}

/**
 * A 12-hour time (`h`) without AM or PM means the morning. A 24-hour time (`H`) that contradicts AM or PM gives
 * undefined.
 */
function resolveHalfOfDay(parsed: ParsedTime, tokens: FormatToken[]): ParsedTime | undefined {
  const { hour, half } = parsed;
  if (hour === undefined) return parsed;
  if (tokens.some((token) => isField(token, "h"))) return hour > 12 ? undefined : { ...parsed, half: half ?? "am" };
  return half === (hour < 12 ? "pm" : "am") ? undefined : parsed;
}

function isField(token: FormatToken | undefined, letter: string): boolean {
  return token?.kind === "field" && token.letter === letter;
}

function takeLiteral(
  rest: string,
  token: FormatToken & { text: string },
  next: FormatToken | undefined,
  style: DateStyle,
): TokenMatch | undefined {
  const found = [localText(token, style), token.text].find((text) => rest.startsWith(text));
  if (found !== undefined) return [found.length, found === "Z" || found === "GMT" ? { zone: found } : {}];
  return token.text === "." && isField(next, "F") ? [0, {}] : undefined;
}

function takeField(rest: string, letter: string, width: number, style: DateStyle): TokenMatch | undefined {
  if (letter === "M" && width > 2) {
    return takeName(rest, [style.months, style.genitiveMonths], width, (index) => ({ month: index + 1 }));
  }
  if (letter === "d" && width > 2) return takeName(rest, [style.weekdays], width, (weekday) => ({ weekday }));
  const field = NUMERIC_FIELDS[letter];
  if (field) return take(rest, digits(Math.min(width, 2)), (text) => ({ [field]: Number(text) }));
  switch (letter) {
    case "y":
      return take(rest, digits(width), (text) => ({ year: fullYear(text) }));
    case "f":
    case "F":
      return take(rest, `\\d{${letter === "f" ? width : 0},${width}}`, (fraction) => ({ fraction }));
    case "t": {
      const marks = [style.am, style.pm].map((mark) => (width === 1 ? mark.charAt(0) : mark));
      return takeWord(rest, [marks], (index) => ({ half: index === 0 ? "am" : "pm" }));
    }
    case "z":
      return take(rest, `[+-]${width > 2 ? "\\d\\d?:?\\d\\d" : digits(width)}`, (zone) => ({ zone }));
    case "K":
      return take(rest, "Z|[+-]\\d\\d?:?\\d\\d|", (zone) => ({ zone }));
    default:
      return takeWord(rest, [[style.era]], () => ({}));
  }
}

function digits(width: number): string {
  return width === 1 ? "\\d\\d?" : `\\d{${width}}`;
}

function take(rest: string, source: string, meaning: (text: string) => ParsedTime): TokenMatch | undefined {
  const text = new RegExp(`^(?:${source})`).exec(rest)?.[0];
  return text === undefined ? undefined : [text.length, meaning(text)];
}

function takeName(
  rest: string,
  forms: CalendarNames[],
  width: number,
  meaning: (index: number) => ParsedTime,
): TokenMatch | undefined {
  const lists = forms.map((names) => (width === 3 ? names.short : names.full));
  return takeWord(rest, lists, meaning);
}

/** Matches the longest word that fits, in any letter case: Czech has both "červen" and "červenec". */
function takeWord(rest: string, lists: string[][], meaning: (index: number) => ParsedTime): TokenMatch | undefined {
  const [longest] = lists
    .flatMap((words) => [...words.entries()])
    .filter(([, word]) => rest.slice(0, word.length).toLowerCase() === word.toLowerCase())
    .sort(([, a], [, b]) => b.length - a.length);
  return longest && [longest[1].length, meaning(longest[0])];
}
