// .NET's format strings for dates and times: their grammar, which parsing shares, and writing a timestamp in one.

import { invalidValue } from "../error.ts";
import { type CalendarNames, type DateStyle, EN_US } from "../formats/culture.ts";
import { fieldsOf, type TimeFields, type Timestamp } from "./timestamp.ts";

type FieldToken = Extract<FormatToken, { kind: "field" }>;

/** A run of one specifier letter such as `yyyy`, a quoted or escaped text, or any other single character. */
export type FormatToken =
  { kind: "field"; letter: string; width: number; start: number } | { kind: "quoted" | "plain"; text: string };

export interface DatePattern {
  source: string;
  tokens: FormatToken[];
  style: DateStyle;
}

export const FRACTION_DIGITS = 7;
const MAX_FORMAT_LENGTH = 1_000;
const TOKEN = /([yMdhHmsfFtzg])\1*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\\.|%[^%]|./gs;

/** The standard formats that are the same in every culture. */
const FIXED_FORMATS: Partial<Record<string, string>> = {
  o: "yyyy-MM-ddTHH:mm:ss.fffffffK",
  O: "yyyy-MM-ddTHH:mm:ss.fffffffK",
  r: "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
  R: "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
  s: "yyyy-MM-ddTHH:mm:ss",
  u: "yyyy-MM-dd HH:mm:ss'Z'",
};

/** Throws a problem if the format is not valid. */
export function formatTimestamp(time: Timestamp, format: string, style: DateStyle = EN_US.dates): string {
  const pattern = readPattern(format, style);
  const fields = fieldsOf(time);
  return pattern.tokens.reduce((written, token) => {
    if (token.kind !== "field") return written + localText(token, pattern.style);
    const text = token.letter === "K" ? time.zone : formatField(token, fields, pattern);
    // `F` is the fraction of a second without trailing zeros. If that is empty, the point before it is dropped too.
    return token.letter === "F" && text === "" ? written.replace(/\.$/, "") : written + text;
  }, "");
}

function formatField({ letter, width, start }: FieldToken, fields: TimeFields, { source, style }: DatePattern): string {
  const upToTwo = Math.min(width, 2);
  switch (letter) {
    case "y":
      return pad(width <= 2 ? fields.year % 100 : fields.year, width);
    case "M":
      if (width <= 2) return pad(fields.month, width);
      return name(isBesideDay(source, start) ? style.genitiveMonths : style.months, fields.month - 1, width);
    case "d":
      return width <= 2 ? pad(fields.day, width) : name(style.weekdays, fields.dayOfWeek, width);
    case "h":
      return pad(fields.hour % 12 || 12, upToTwo);
    case "H":
      return pad(fields.hour, upToTwo);
    case "m":
      return pad(fields.minute, upToTwo);
    case "s":
      return pad(fields.second, upToTwo);
    case "f":
      return fields.fraction.slice(0, width);
    case "F":
      return fields.fraction.slice(0, width).replace(/0+$/, "");
    case "t":
      return (fields.hour < 12 ? style.am : style.pm).slice(0, width === 1 ? 1 : undefined);
    case "z":
      return width <= 2 ? `+${pad(0, width)}` : "+00:00";
    default:
      return style.era;
  }
}

/**
 * Whether the nearest `d…` before or after `position` is the day's number (`d`, `dd`) and not the weekday's name. Like
 * .NET, this also looks inside quoted text.
 */
function isBesideDay(format: string, position: number): boolean {
  const before = format.slice(0, position).match(/d+/g)?.at(-1);
  const after = format.slice(position).match(/d+/)?.[0];
  return [before, after].some((run) => run === "d" || run === "dd");
}

function name(names: CalendarNames, index: number, width: number): string {
  return (width === 3 ? names.short : names.full)[index] ?? "";
}

/** Throws a problem if the format is not valid. */
export function readPattern(format: string, style: DateStyle): DatePattern {
  const fixed = format.length === 1 ? FIXED_FORMATS[format] : undefined;
  const source = fixed ?? (format.length > 1 ? format : standardFormat(format || "G", style));
  return { source, tokens: tokenize(source, badFormat), style: fixed ? EN_US.dates : style };
}

function standardFormat(letter: string, style: DateStyle): string {
  const { shortDate, longDate, shortTime, longTime, monthDay, yearMonth } = style;
  const parts = {
    d: [shortDate],
    D: [longDate],
    t: [shortTime],
    T: [longTime],
    f: [longDate, shortTime],
    F: [longDate, longTime],
    U: [longDate, longTime],
    g: [shortDate, shortTime],
    G: [shortDate, longTime],
    m: [monthDay],
    M: [monthDay],
    y: [yearMonth],
    Y: [yearMonth],
  }[letter];
  if (!parts) throw badFormat("Its one letter is not a standard format; put % before a custom one.");
  return parts.join(" ");
}

export function tokenize(format: string, refuse: (mend: string) => Error): FormatToken[] {
  if (format.length > MAX_FORMAT_LENGTH) throw refuse(`Keep it to ${MAX_FORMAT_LENGTH} characters.`);
  return Array.from(format.matchAll(TOKEN), ({ 0: match, index: start }): FormatToken => {
    const text = match.replace(/^%(?=.)/s, "");
    if (/^['"\\%]$/.test(text)) throw refuse("Close each quote, and put a character after each \\ and %.");
    if (/^f{8}/i.test(text)) throw refuse("Ask for at most seven digits of a second.");
    if (/^[yMdhHmsfFtzgK]/.test(text)) return { kind: "field", letter: text.charAt(0), width: text.length, start };
    if (text.length === 1) return { kind: "plain", text };
    return { kind: "quoted", text: (text.startsWith("\\") ? text : text.slice(1, -1)).replace(/\\(.)/gs, "$1") };
  });
}

/**
 * The text of a token that is no field. Unless quoted, `/` and `:` stand for the culture's date and time separators.
 */
export function localText(token: FormatToken & { text: string }, style: DateStyle): string {
  if (token.kind === "quoted") return token.text;
  if (token.text === "/") return style.dateSeparator;
  return token.text === ":" ? style.timeSeparator : token.text;
}

export function pad(number: number | bigint, width: number): string {
  return String(number).padStart(width, "0");
}

function badFormat(mend: string): Error {
  return invalidValue("The date format is not valid.", mend);
}
