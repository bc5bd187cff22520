// A schedule's times, and which of them are due.
import { Cron } from "croner";
import { DAY_MS, HOUR_MS } from "../../core/clock.ts";

/** A scheduled time counts as missed once it is this old. A restart, or a handover to another node, is quicker. */
export const MISSED_AFTER_MS = 60_000;
const TIMES_PER_COMMIT = 250;

/** Gives the first scheduled time that is later than `after`, if there is one. Every time is a whole second. */
export type Timetable = (after: number) => number | undefined;

export interface DueTimes {
  /** The first and the last of the times that get no event of their own. */
  skipped: { first: number; last: number } | undefined;
  /** The times to make events for, oldest first. There are at most `TIMES_PER_COMMIT`, so more may be due. */
  times: number[];
}

/** The source's settings that say what becomes of missed times. */
interface MissedPolicy {
  missed?: "latest" | "all" | "skip" | undefined;
  maxAge: number;
}

/** Throws Croner's error if the pattern cannot be read. */
export function cronTimetable(pattern: string, timezone: string): Timetable {
  // With this `fixedTimeRule`, 30 2,14 * * * names fixed times of day, as 30 2 * * * does. Daylight saving then neither
  // skips nor repeats them.
  const cron = new Cron(pattern, { timezone, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" });
  return (after) => cron.nextRun(new Date(after))?.getTime();
}

/**
 * `from` is a local time in the zone, encoded as if it were UTC. An interval of whole days keeps that time of day
 * across daylight saving.
 */
export function intervalTimetable(everyMs: number, from: number, timeZone: string): Timetable {
  const first = instantOf(from, timeZone);
  const timeAt = (step: number) =>
    everyMs % DAY_MS === 0 ? instantOf(from + step * everyMs, timeZone) : first + step * everyMs;
  return (after) => {
    // Start one interval early, since daylight saving can put a time earlier than the division suggests.
    let step = Math.max(0, Math.floor((after - first) / everyMs) - 1);
    while (timeAt(step) <= after) step++;
    return timeAt(step);
  };
}

/** Divides the times after `cursor`, up to and including `now`, into those to skip and those to make events for. */
export function dueTimes(timetable: Timetable, cursor: number, now: number, policy: MissedPolicy): DueTimes {
  const first = timetable(cursor);
  if (first === undefined || first > now) return { skipped: undefined, times: [] };

  const cutoff = first > now - MISSED_AFTER_MS ? cursor : cutoffOf(timetable, first, now, policy);
  const skipped = first <= cutoff ? { first, last: lastUpTo(timetable, first, cutoff) } : undefined;
  return { skipped, times: timesAfter(timetable, skipped?.last ?? cursor, TIMES_PER_COMMIT, now) };
}

export function timesAfter(timetable: Timetable, after: number, limit: number, upTo = Infinity): number[] {
  const times: number[] = [];
  for (let time = timetable(after); time !== undefined && time <= upTo; time = timetable(time)) {
    if (times.push(time) === limit) break;
  }
  return times;
}

/** The first moment at which the zone's clocks show this local time, or have jumped past it. */
function instantOf(wallTime: number, timezone: string): number {
  const [year, month, day, hour, minute, second] = new Date(wallTime).toISOString().split(/\D/);
  const singleRun = new Cron(`${second} ${minute} ${hour} ${day} ${month} * ${year}`, { timezone });
  // Croner finds no run if daylight saving skips from this time into the next day. Then try an hour later.
  return singleRun.nextRun(new Date(wallTime - DAY_MS))?.getTime() ?? instantOf(wallTime + HOUR_MS, timezone);
}

/** The moment up to which missed times are skipped, by the source's `missed` setting. */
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

/**
 * The last scheduled time up to `limit`, found by binary search, since the range can span years. `first` is a scheduled
 * time no later than `limit`.
 */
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
