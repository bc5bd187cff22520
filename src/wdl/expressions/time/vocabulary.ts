import { type CalendarNames, type DateStyle, EN_US } from "../cultures/culture.ts";
import { readPattern } from "./pattern.ts";
import type { ParsedTime } from "./reading.ts";

/** What is needed to read a culture's dates without a format. */
export interface DateVocabulary {
  /** What each word says, in lower case. Fillers, such as the "de" of "5 de maio", say nothing. */
  meanings: Map<string, ParsedTime>;
  /** Finds any of the words, the longest first. */
  word: RegExp;
  /** The order of the fields in a short date, such as "dMy". */
  order: string;
}

const cache = new WeakMap<DateStyle, DateVocabulary>();

export function vocabularyOf(style: DateStyle): DateVocabulary {
  const vocabulary = cache.get(style) ?? collect(style);
  cache.set(style, vocabulary);
  return vocabulary;
}

/** English is understood in every culture. Of two meanings, the later wins: the 月 of 7月 is no Monday. */
function collect(style: DateStyle): DateVocabulary {
  const entries = [...words(EN_US.dates), ...words(style), ...fillers(style)]
    .map(([word, meaning]): [string, ParsedTime] => [
      word.toLowerCase().replace(/\s/g, " ").replace(/\.$/, ""),
      meaning,
    ])
    .filter(([word]) => /^\D/.test(word) && /\p{L}/u.test(word));
  const choices = entries
    .map(([word]) => word)
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const letters = readPattern("d", style).tokens.map((token) => (token.kind === "field" ? token.letter : ""));
  return {
    meanings: new Map(entries),
    word: new RegExp(`(?:${choices.join("|")})(?!\\p{Script=Latin})`, "gu"),
    order: letters.join("").replace(/[^yMd]/g, ""),
  };
}

function words({ weekdays, months, genitiveMonths, am, pm }: DateStyle): [string, ParsedTime][] {
  return [
    [am, { half: "am" }],
    [pm, { half: "pm" }],
    ...named(weekdays, (weekday) => ({ weekday })),
    ...[months, genitiveMonths].flatMap((names) => named(names, (index) => ({ month: index + 1 }))),
  ];
}

function named({ full, short }: CalendarNames, meaning: (index: number) => ParsedTime): [string, ParsedTime][] {
  return [short, full].flatMap((list) => list.map((name, index): [string, ParsedTime] => [name, meaning(index)]));
}

function fillers(style: DateStyle): [string, ParsedTime][] {
  const texts = ["F", "G", "Y"]
    .flatMap((format) => readPattern(format, style).tokens)
    .flatMap((token) => (token.kind === "quoted" ? (token.text.match(/[\p{L}\p{M}]+/gu) ?? []) : []));
  return texts.map((word) => [word, {}]);
}
