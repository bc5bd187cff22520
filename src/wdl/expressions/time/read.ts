// Reads a timestamp without a format, as .NET's DateTime.Parse does: the time, then the words, then the numbers.
import { type DateStyle, EN_US } from "../cultures/culture.ts";
import { invalidValue } from "../error.ts";
import { fullYear, type ParsedTime, timestampOf } from "./reading.ts";
import type { Timestamp } from "./timestamp.ts";
import { type DateVocabulary, vocabularyOf } from "./vocabulary.ts";

const MAX_TIMESTAMP_LENGTH = 100;

const CLOCK = /(?:(?<=\d)t|(?<!\d))(\d\d?):(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?(?!\d)/;
/** In Finnish and Danish, only its place after the date tells 14.30 from a day and a month. */
const DOTTED_CLOCK = /(?<=\d{4}\.? (?:\p{L}+\.? )?)(\d\d?)\.(\d\d)(?:\.(\d\d))?(?!\d)/u;
const BARE_HOUR = /(?<![^ ])(\d\d?)(?= ?[ap]m\b)/;
/** An offset must follow a time or a space, or the end of 2030-12-31 would be one. */
const ZONE = /(?<![a-z])(?:z|gmt)$|(?:(?<=:\d\d?(?:[.,]\d+)?|[ap]m| )|(?=\+)|(?=-\d\d:))[+-]\d\d?(?::?\d\d)?$/;
/** Chinese, Japanese and Korean mark the month's number, which must then stand in the month's place. */
const MARKED_MONTH = /\d+(?=[月월])/;
const NUMBERS = /^[ ,.]*(?:\d{1,4}(?:[ ,.]*[-/][ ,.]*(?=\d)|[ ,.]+|$))*$/;

/**
 * Throws a problem if the text is no timestamp, or names a day that never was. A year or a whole date that is left
 * out is taken from `now`, if that is given.
 */
export function readTimestamp(text: string, style: DateStyle = EN_US.dates, now?: Timestamp): Timestamp {
  const trimmed = text.trim();
  const reading =
    trimmed.length <= MAX_TIMESTAMP_LENGTH && parseFields(trimmed.toLowerCase().replace(/\s+/g, " "), style);
  const time = reading && timestampOf(reading, now);
  if (time) return time;
  throw invalidValue(
    "The text is not a timestamp, or names a day or time that does not exist.",
    "Use ISO 8601, as in 2030-12-31T23:59:00Z, or read a local date with parseDateTime() and its locale.",
  );
}

function parseFields(text: string, style: DateStyle): ParsedTime | undefined {
  const vocabulary = vocabularyOf(style);
  const zone = ZONE.exec(text)?.[0];
  const [clock, withoutClock] = takeClock(text.slice(0, text.length - (zone?.length ?? 0)), style);
  const [words, rest] = takeWords(withoutClock, vocabulary);
  if (!words || !NUMBERS.test(rest)) return undefined;

  const numbers = rest.match(/\d+/g) ?? [];
  if (numbers.length === 0) return clock && words.month === undefined ? { ...words, ...clock, zone } : undefined;
  const layout = layoutOf(numbers, words.month !== undefined, vocabulary.order);
  if (!layout) return undefined;
  const date = dateOf(numbers, layout);
  const markedMonth = MARKED_MONTH.exec(text)?.[0];
  return markedMonth && Number(markedMonth) !== date.month ? undefined : { ...date, ...words, ...clock, zone };
}

function takeClock(text: string, style: DateStyle): [ParsedTime | undefined, string] {
  const match =
    CLOCK.exec(text) ?? (style.timeSeparator === "." ? DOTTED_CLOCK.exec(text) : null) ?? BARE_HOUR.exec(text);
  if (!match) return [undefined, text];
  const [whole, hour, minute = "0", second = "0", fraction] = match;
  const clock = { hour: Number(hour), minute: Number(minute), second: Number(second), fraction };
  return [clock, `${text.slice(0, match.index)} ${text.slice(match.index + whole.length)}`];
}

/** The reading is undefined if two words say the same thing, such as two months. */
function takeWords(text: string, { word, meanings }: DateVocabulary): [ParsedTime | undefined, string] {
  const said = (text.match(word) ?? []).flatMap((found) => Object.entries(meanings.get(found) ?? {}));
  const reading: ParsedTime = Object.fromEntries(said);
  const rest = text.replace(word, "\n").replace(/[-/]?\n\.?[-/]?/g, " ");
  return [Object.keys(reading).length === said.length ? reading : undefined, rest];
}

/** Which field each number is. One of three or more digits is the year; the culture's order settles the others. */
function layoutOf(numbers: string[], hasMonthName: boolean, order: string): string | undefined {
  const shape = numbers.map((digits) => (digits.length > 2 ? "Y" : "n")).join("");
  const dayAndMonth = order.replace("y", "");
  const layouts: Partial<Record<string, string>> = hasMonthName
    ? { n: "d", Y: "y", nY: "dy", Yn: "yd", nn: order.replace("M", "") }
    : { nn: dayAndMonth, nY: "My", Yn: "yM", Ynn: "yMd", nnY: `${dayAndMonth}y`, nnn: order };
  return layouts[shape];
}

function dateOf(numbers: string[], layout: string): ParsedTime {
  const [year, month, day] = Array.from("yMd", (letter) => numbers[layout.indexOf(letter)]);
  return {
    year: year === undefined ? undefined : fullYear(year),
    month: month === undefined ? undefined : Number(month),
    day: day === undefined ? undefined : Number(day),
  };
}
