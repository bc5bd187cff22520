// Schemas for the kinds of value that recur in the configuration. A message says what is wrong and how to fix it, and
// the configuration's loader adds the file and line. No message repeats the value, which may be a secret.
import { z } from "zod";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./clock.ts";

const MS_PER_UNIT = { ms: 1, s: 1_000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS } as const;
const SHORT_DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/i;
const ISO_DURATION = /^P(?!$)(?:(\d+)D)?(?:T(?!$)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/i;
const MAX_DURATION_MS = 3_650 * MS_PER_UNIT.d;

/** Milliseconds from `500ms`, `10s`, `5m`, `2h`, `7d` or ISO 8601 such as `PT10S`; undefined for anything else. */
export function readDuration(text: string): number | undefined {
  const [, amount, unit] = SHORT_DURATION.exec(text) ?? [];
  if (unit) return Math.round(Number(amount) * MS_PER_UNIT[unit.toLowerCase() as keyof typeof MS_PER_UNIT]);

  const iso = ISO_DURATION.exec(text);
  if (!iso) return undefined;
  const units = [MS_PER_UNIT.d, MS_PER_UNIT.h, MS_PER_UNIT.m, MS_PER_UNIT.s];
  return Math.round(units.reduce((sum, ms, index) => sum + ms * Number(iso[index + 1] ?? 0), 0));
}

/** Writes a duration in the largest unit that gives a whole number, such as `90s` or `2h`. */
export function writeDuration(ms: number): string {
  const [unit, size] = Object.entries(MS_PER_UNIT).findLast(([, size]) => ms >= size && ms % size === 0) ?? ["ms", 1];
  return `${ms / size}${unit}`;
}

const NOT_A_DURATION = "This is not a duration. Write a number with a unit, such as 500ms, 10s, 5m, 2h, 7d or PT10S.";

/** A duration above zero, in milliseconds. Give its default with `.prefault("10s")`. */
export const duration = z
  .string({ error: NOT_A_DURATION })
  .transform((text) => readDuration(text.trim()))
  .pipe(
    z
      .number({ error: NOT_A_DURATION })
      .positive("This duration is zero. Make it 1ms or more.")
      .max(MAX_DURATION_MS, "This duration is too long. Make it 3650d or less."),
  );

const BYTES_PER_UNIT = { b: 1, kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30 } as const;
const SIZE = /^(\d+(?:\.\d+)?) ?([kmg]?b)$/i;
const NOT_A_SIZE = "This is not a size. Write a number with a unit, such as 512KB or 5MB.";

/** A size in bytes; 1KB is 1,024 of them. */
export const size = z
  .string({ error: NOT_A_SIZE })
  .transform((text) => {
    const [, amount, unit] = SIZE.exec(text.trim()) ?? [];
    return unit && Math.round(Number(amount) * BYTES_PER_UNIT[unit.toLowerCase() as keyof typeof BYTES_PER_UNIT]);
  })
  .pipe(z.number({ error: NOT_A_SIZE }));

/** Writes a size in the largest unit that gives a whole number, such as `1536KB` or `5MB`. */
export function writeSize(bytes: number): string {
  const whole = Object.entries(BYTES_PER_UNIT).findLast(([, size]) => bytes >= size && bytes % size === 0);
  const [unit, size] = whole ?? ["b", 1];
  return `${bytes / size}${unit.toUpperCase()}`;
}

export const nonEmptyText = z.string().trim().min(1, "This is empty. Fill it in.");

/** One value or a list of at least one, always read as a list. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .union([item, z.array(item).min(1, "This list is empty. Add an entry, or remove the key.")])
    .transform((value) => (Array.isArray(value) ? value : [value]));
}

export interface Rate {
  limit: number;
  perMs: number;
}

export const rate = z
  .strictObject({
    limit: z.int().min(1).describe("The most in any one period."),
    per: duration.describe("The period."),
  })
  .transform(({ limit, per }): Rate => ({ limit, perMs: per }));
