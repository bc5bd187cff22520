import assert from "node:assert";
import type { SourceType } from "../../core/source.ts";
import { timesAfter } from "./due.ts";
import { localTime } from "./events.ts";
import { runSchedule } from "./keep-time.ts";
import { type ScheduleSettings, settings } from "./settings.ts";
import { cronTimetable, intervalTimetable, type Timetable } from "./timetable.ts";

/** The midnight that begins Monday, 1 January 2024. */
const DEFAULT_START = Date.UTC(2024, 0, 1);
const TIMES_SHOWN = 3;

export const schedule: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const { timeZone } = settings;
    const timetable = timetableOf(settings);
    return {
      watch: (watch) => runSchedule(timetable, settings, context, watch),
      async probe() {
        const times = timesAfter(timetable, context.clock.now(), TIMES_SHOWN).map((time) => localTime(time, timeZone));
        return [{ status: "ok", text: `The next times in ${timeZone} are ${times.join(", ")}.` }];
      },
    };
  },
};

function timetableOf({ cron, every, from = DEFAULT_START, timeZone }: ScheduleSettings): Timetable {
  if (cron !== undefined) return cronTimetable(cron, timeZone);
  assert(every !== undefined);
  return intervalTimetable(every, from, timeZone);
}
