import { Cron } from "croner";
import { DAY_MS, HOUR_MS } from "../../core/time-units.ts";

/** Gives the first of its times that is later than `after`, if there is one. Every time is a whole second. */
export type Timetable = (after: number) => number | undefined;

/** Throws the library's error if the pattern cannot be read. */
export function cronTimetable(pattern: string, timezone: string): Timetable {
  // By this rule 30 2,14 * * * is a time of day, as 30 2 * * * is, and so is neither skipped nor repeated.
  const cron = new Cron(pattern, { timezone, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" });
  return (after) => cron.nextRun(new Date(after))?.getTime();
}

/** `from` is a reading of the zone's clocks, counted as if they showed UTC. Whole days keep its time of day. */
export function intervalTimetable(everyMs: number, from: number, timeZone: string): Timetable {
  const first = instantOf(from, timeZone);
  const timeAt = (step: number) =>
    everyMs % DAY_MS === 0 ? instantOf(from + step * everyMs, timeZone) : first + step * everyMs;
  return (after) => {
    // From one step early, since a day can be longer than 24 hours.
    let step = Math.max(0, Math.floor((after - first) / everyMs) - 1);
    while (timeAt(step) <= after) step++;
    return timeAt(step);
  };
}

/** When the zone's clocks first show this reading, or have jumped past it. */
function instantOf(reading: number, timezone: string): number {
  const [year, month, day, hour, minute, second] = new Date(reading).toISOString().split(/\D/);
  const once = new Cron(`${second} ${minute} ${hour} ${day} ${month} * ${year}`, { timezone });
  // There is none where the clocks jump over the end of that day.
  return once.nextRun(new Date(reading - DAY_MS))?.getTime() ?? instantOf(reading + HOUR_MS, timezone);
}
