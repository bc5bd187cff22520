// Formats durations, counts and outside text for the sentences of concerns and alerts.

import { DAY_MS, HOUR_MS, MINUTE_MS } from "../core/clock.ts";
import { formatNumber } from "../core/text.ts";

const UNITS = [
  ["d", DAY_MS],
  ["h", HOUR_MS],
  ["m", MINUTE_MS],
  ["s", 1_000],
] as const;

/** A measured time in its two largest units, such as `2h 5m`. */
export function formatElapsed(ms: number): string {
  const parts = UNITS.map(([unit, size], at) => ({
    unit,
    amount: Math.floor((ms % (UNITS[at - 1]?.[1] ?? Number.POSITIVE_INFINITY)) / size),
  }));
  const first = parts.findIndex(({ amount }) => amount > 0);
  if (first < 0) return `${Math.max(0, Math.round(ms))}ms`;
  const shown = parts.slice(first, first + 2).filter(({ amount }) => amount > 0);
  return shown.map(({ unit, amount }) => `${amount}${unit}`).join(" ");
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}

/** Makes untrusted text one line, with no character that could break a mail header or reverse the text's direction. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, " ").toWellFormed();
}
