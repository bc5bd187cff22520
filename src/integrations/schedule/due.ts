import type { ScheduleSettings } from "./settings.ts";
import type { Timetable } from "./timetable.ts";

/** A time is missed once it is this old. A restart or a change of node takes less. */
export const MISSED_AFTER_MS = 60_000;
const TIMES_PER_COMMIT = 250;

export interface DueTimes {
  /** The first and the last of the times that get no event of their own. */
  skipped: { first: number; last: number } | undefined;
  /** Oldest first. More may be due after them. */
  times: number[];
}

type MissedPolicy = Pick<ScheduleSettings, "missed" | "maxAge">;

/** What to do about the times after `cursor`, up to and including `now`. */
export function dueTimes(timetable: Timetable, cursor: number, now: number, rule: MissedPolicy): DueTimes {
  const first = timetable(cursor);
  if (first === undefined || first > now) return { skipped: undefined, times: [] };

  const cutoff = first > now - MISSED_AFTER_MS ? cursor : cutoffOf(timetable, first, now, rule);
  const skipped = first <= cutoff ? { first, last: lastUpTo(timetable, first, cutoff) } : undefined;
  return { skipped, times: timesAfter(timetable, skipped?.last ?? cursor, TIMES_PER_COMMIT, now) };
}

export function timesAfter(timetable: Timetable, after: number, most: number, upTo = Infinity): number[] {
  const times: number[] = [];
  for (let time = timetable(after); time !== undefined && time <= upTo; time = timetable(time)) {
    if (times.push(time) === most) break;
  }
  return times;
}

/** The times up to this moment are skipped. */
function cutoffOf(
  timetable: Timetable,
  first: number,
  now: number,
  { missed = "latest", maxAge }: MissedPolicy,
): number {
  switch (missed) {
    case "skip":
      return now - MISSED_AFTER_MS;
    case "all":
      return now - Math.max(maxAge, MISSED_AFTER_MS);
    case "latest":
      return lastUpTo(timetable, first, now) - 1;
  }
}

/** By halving, since years of times can lie between. `first` is one of them, and not later than `limit`. */
function lastUpTo(timetable: Timetable, first: number, limit: number): number {
  let [last, noneAfter] = [first, limit];
  while (last < noneAfter) {
    const middle = Math.floor((last + noneAfter) / 2);
    const time = timetable(middle);
    if (time !== undefined && time <= limit) last = time;
    else noneAfter = middle;
  }
  return last;
}
