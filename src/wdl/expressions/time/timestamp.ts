import { invalidValue } from "../error.ts";

/** A .NET DateTime, which has seven digits for the fraction of a second. A JavaScript Date would keep only three. */
export interface Timestamp {
  /** Units of 100 ns since 0001-01-01. */
  ticks: bigint;
  /** The suffix that is written after the time. A time that was read with an offset has been converted to UTC. */
  zone: "Z" | "+00:00" | "";
}

export interface TimeFields {
  year: number;
  /** January is 1. */
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  /** The ticks past the second, as seven digits. */
  fraction: string;
  /** Sunday is 0. */
  dayOfWeek: number;
  dayOfYear: number;
}

export const TIME_UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

export const TICKS_PER = {
  millisecond: 10_000n,
  second: 10_000_000n,
  minute: 600_000_000n,
  hour: 36_000_000_000n,
  day: 864_000_000_000n,
  week: 6_048_000_000_000n,
};
const TICKS_AT_1970 = 621_355_968_000_000_000n;
const TICKS_AT_10000 = 3_155_378_976_000_000_000n;

/** The ticks at a time given in milliseconds since 1970. */
export function ticksAt(ms: number): bigint {
  return TICKS_AT_1970 + BigInt(Math.floor(ms)) * TICKS_PER.millisecond;
}

export function millisecondsAt(ticks: bigint): number {
  return Number(ticks / TICKS_PER.millisecond - TICKS_AT_1970 / TICKS_PER.millisecond);
}

/** The ticks at the start of a day. */
export function ticksOn(year: number, month: number, day: number): bigint {
  // Date.UTC is avoided, since it reads the years 0 to 99 as 1900 to 1999.
  return ticksAt(new Date(0).setUTCFullYear(year, month - 1, day));
}

export function daysInMonth(year: number, month: number): number {
  return Number((ticksOn(year, month + 1, 1) - ticksOn(year, month, 1)) / TICKS_PER.day);
}

export function fieldsOf({ ticks }: Timestamp): TimeFields {
  const date = new Date(millisecondsAt(ticks));
  const year = date.getUTCFullYear();
  return {
    year,
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    fraction: String(ticks % TICKS_PER.second).padStart(7, "0"),
    dayOfWeek: date.getUTCDay(),
    dayOfYear: Number((ticks - ticksOn(year, 1, 1)) / TICKS_PER.day) + 1,
  };
}

/** Throws a problem if the result falls outside the calendar. */
export function addTime(time: Timestamp, count: number, unit: TimeUnit): Timestamp {
  if (unit === "year") return addMonths(time, count * 12);
  if (unit === "month") return addMonths(time, count);
  const ticks = time.ticks + BigInt(count) * TICKS_PER[unit];
  if (ticks < 0n || ticks >= TICKS_AT_10000) throw outsideCalendar();
  return { ...time, ticks };
}

/** If the new month is too short for the day, the month's last day is used. */
function addMonths(time: Timestamp, count: number): Timestamp {
  const from = fieldsOf(time);
  const months = from.year * 12 + (from.month - 1) + count;
  const year = Math.floor(months / 12);
  if (year < 1 || year > 9999) throw outsideCalendar();
  const month = (months % 12) + 1;
  const day = Math.min(from.day, daysInMonth(year, month));
  return { ...time, ticks: ticksOn(year, month, day) + (time.ticks % TICKS_PER.day) };
}

export function startOf(time: Timestamp, unit: "hour" | "day" | "month"): Timestamp {
  if (unit !== "month") return { ...time, ticks: time.ticks - (time.ticks % TICKS_PER[unit]) };
  const { year, month } = fieldsOf(time);
  return { ...time, ticks: ticksOn(year, month, 1) };
}

function outsideCalendar(): Error {
  return invalidValue("The time falls outside the years 1 to 9999.", "Check the timestamp and what is added to it.");
}
