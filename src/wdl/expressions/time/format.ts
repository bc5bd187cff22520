import { type CalendarNames, type DateStyle, EN_US } from "../cultures/culture.ts";
import { type DatePattern, type FormatToken, localText, pad, readPattern } from "./pattern.ts";
import { fieldsOf, type TimeFields, type Timestamp } from "./timestamp.ts";

type FieldToken = Extract<FormatToken, { kind: "field" }>;

/** Throws a problem if the format is not valid. */
export function formatTimestamp(time: Timestamp, format: string, style: DateStyle = EN_US.dates): string {
  const pattern = readPattern(format, style);
  const fields = fieldsOf(time);
  return pattern.tokens.reduce((written, token) => {
    if (token.kind !== "field") return written + localText(token, pattern.style);
    const text = token.letter === "K" ? time.zone : formatField(token, fields, pattern);
    // A fraction that vanishes takes its point with it.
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

/** Whether the nearest run of `d` on either side is a day's number. Like .NET, this looks inside quotes too. */
function isBesideDay(format: string, position: number): boolean {
  const before = format.slice(0, position).match(/d+/g)?.at(-1);
  const after = format.slice(position).match(/d+/)?.[0];
  return [before, after].some((run) => run === "d" || run === "dd");
}

function name(names: CalendarNames, index: number, width: number): string {
  return (width === 3 ? names.short : names.full)[index] ?? "";
}
