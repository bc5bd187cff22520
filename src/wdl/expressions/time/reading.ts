// What a text says of a time, and the timestamp that this amounts to.
import { FRACTION_DIGITS } from "./pattern.ts";
import { add, daysInMonth, fieldsOf, TICKS_PER, type Timestamp, ticksOn } from "./timestamp.ts";

export interface ParsedTime {
  year?: number;
  month?: number;
  day?: number;
  /** Sunday is 0. */
  weekday?: number;
  hour?: number;
  minute?: number;
  second?: number;
  /** The digits after the point. */
  fraction?: string;
  half?: "am" | "pm";
  /** `Z`, `GMT`, or an offset such as `+05:30`, `-0200` or `+1`. */
  zone?: string;
}

const MAX_OFFSET_MINUTES = 14 * 60;

/** Two digits mean 1950 to 2049, as in .NET 8. */
export function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year < 50 ? 2000 : 1900);
}

/** Undefined if there is no such day or time, or if the year is left out and the present is not given. */
export function timestampOf(reading: ParsedTime, now: Timestamp | undefined): Timestamp | undefined {
  const day = dayOf(reading, now);
  const timeOfDay = timeOfDayOf(reading);
  if (day === undefined || timeOfDay === undefined) return undefined;
  if (reading.weekday !== undefined && reading.weekday !== fieldsOf({ ticks: day, zone: "" }).dayOfWeek)
    return undefined;
  return inZone(day + timeOfDay, reading.zone);
}

function dayOf(reading: ParsedTime, now: Timestamp | undefined): bigint | undefined {
  const today = now && fieldsOf(now);
  const hasDate = (reading.year ?? reading.month ?? reading.day) !== undefined;
  const { year = today?.year ?? 0, month = 1, day = 1 } = hasDate ? reading : (today ?? reading);
  const exists = year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  return exists ? ticksOn(year, month, day) : undefined;
}

function timeOfDayOf({ hour = 0, minute = 0, second = 0, fraction = "", half }: ParsedTime): bigint | undefined {
  if (hour > (half === "am" ? 12 : 23) || minute > 59 || second > 59) return undefined;
  const hours = half ? (hour % 12) + (half === "pm" ? 12 : 0) : hour;
  const tenthsOfTicks = BigInt(fraction.slice(0, FRACTION_DIGITS + 1).padEnd(FRACTION_DIGITS + 1, "0"));
  return BigInt((hours * 60 + minute) * 60 + second) * TICKS_PER.second + (tenthsOfTicks + 5n) / 10n;
}

function inZone(ticks: bigint, zone: string | undefined): Timestamp | undefined {
  const [, sign, hours = "0", minutes = "0"] = /^([+-])(\d\d??):?(\d\d)?$/.exec(zone ?? "") ?? [];
  const offset = Number(hours) * 60 + Number(minutes);
  if (offset > MAX_OFFSET_MINUTES || Number(minutes) > 59) return undefined;
  const mark = zone ? "Z" : "";
  return add({ ticks, zone: sign ? "+00:00" : mark }, sign === "+" ? -offset : offset, "minute");
}
