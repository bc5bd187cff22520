// .NET takes its patterns from ICU. Intl hides them, so they are read back from how it writes a known moment.
import type { CalendarNames, DateStyle } from "./culture.ts";

type DateOptions = Intl.DateTimeFormatOptions;
type DatePart = Intl.DateTimeFormatPart;

/** Each field has one digit, so that padding shows. */
const MORNING = Date.UTC(2009, 0, 5, 3, 4, 6);
const AFTERNOON = Date.UTC(2009, 0, 5, 15);
const EACH_MONTH = Array.from({ length: 12 }, (_, month) => Date.UTC(2009, month, 5));
const EACH_WEEKDAY = Array.from({ length: 7 }, (_, day) => Date.UTC(2009, 0, 4 + day));

export function dateStyleOf(locale: string): DateStyle {
  const parts = (options: DateOptions): DatePart[] => dateFormatter(locale, options).formatToParts(MORNING);
  const shortDate = parts({ dateStyle: "short" });
  const longTime = parts({ timeStyle: "medium" });
  const clock = dateFormatter(locale, { hour: "numeric", hour12: true });
  const months = names((month) => EACH_MONTH.map(dateFormatter(locale, { month }).format));
  return {
    months,
    genitiveMonths: names((width) => genitiveMonths(locale, width, width === "long" ? months.full : months.short)),
    weekdays: names((weekday) => EACH_WEEKDAY.map(dateFormatter(locale, { weekday }).format)),
    am: textOf(clock.formatToParts(MORNING), "dayPeriod"),
    pm: textOf(clock.formatToParts(AFTERNOON), "dayPeriod"),
    era: textOf(parts({ era: "short" }), "era"),
    dateSeparator: textAfter(shortDate, ["year", "month", "day"]),
    timeSeparator: textAfter(longTime, ["hour"]).includes(".") ? "." : ":",
    shortDate: patternOf(shortDate),
    longDate: patternOf(parts({ dateStyle: "full" })),
    shortTime: patternOf(parts({ timeStyle: "short" })),
    longTime: patternOf(longTime),
    monthDay: patternOf(parts({ month: "long", day: "numeric" })),
    yearMonth: patternOf(parts({ year: "numeric", month: "long" })),
  };
}

function dateFormatter(locale: string, options: DateOptions): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC", calendar: "gregory", numberingSystem: "latn" });
}

function names(list: (width: "long" | "short") => string[]): CalendarNames {
  return { full: list("long"), short: list("short") };
}

/** Where a culture puts the month's number beside a day, as Japanese does, the plain names serve. */
function genitiveMonths(locale: string, month: "long" | "short", plain: string[]): string[] {
  const format = dateFormatter(locale, { month, day: "numeric" });
  const found = EACH_MONTH.map((moment) => textOf(format.formatToParts(moment), "month"));
  return found.some(isNumber) ? plain : found;
}

function textOf(parts: DatePart[], type: DatePart["type"]): string {
  return parts.find((part) => part.type === type)?.value ?? "";
}

function textAfter(parts: DatePart[], types: DatePart["type"][]): string {
  return parts[parts.findIndex((part) => types.includes(part.type)) + 1]?.value ?? "";
}

function isNumber(text: string): boolean {
  return /^\d+$/.test(text);
}

function patternOf(parts: DatePart[]): string {
  const hour = parts.some((part) => part.type === "dayPeriod") ? "h" : "H";
  return parts.map((part) => specifierOf(part, hour)).join("");
}

function specifierOf({ type, value }: DatePart, hour: string): string {
  switch (type) {
    case "year":
      return "yyyy";
    case "month":
      return isNumber(value) ? "M".repeat(value.length) : "MMMM";
    case "day":
      return "d".repeat(value.length);
    case "weekday":
      return "dddd";
    case "hour":
      return hour.repeat(value.length);
    case "minute":
      return "m".repeat(value.length);
    case "second":
      return "s".repeat(value.length);
    case "dayPeriod":
      return "tt";
    case "era":
      return "g";
    default:
      // Newer ICU data has a narrow space before AM, where Microsoft's examples have a plain one.
      return `"${value.replaceAll("\u202f", " ")}"`;
  }
}
