import assert from "node:assert";
import { sleep } from "../../core/clock.ts";
import { type IncomingEvent, jsonEvent } from "../../core/event.ts";
import type { SourceContext, SourceType } from "../../core/source.ts";
import type { Watch } from "../../core/watch.ts";
import { SourceHealth } from "../shared/health.ts";
import { type ScheduleSettings, scheduleSettings } from "./settings.ts";
import {
  cronTimetable,
  type DueTimes,
  dueTimes,
  intervalTimetable,
  MISSED_AFTER_MS,
  type Timetable,
  timesAfter,
} from "./timetable.ts";

/** Where an interval starts unless `from` is set: midnight at the start of Monday, 1 January 2024. */
const DEFAULT_START = Date.UTC(2024, 0, 1);
const TIMES_SHOWN = 3;
const CURSOR = "cursor";
/** Timers ignore jumps of the wall clock, so the schedule wakes at least this often to check the time. */
const MAX_SLEEP_MS = 10_000;
/**
 * The concern about missed times lasts at least this long. A frequent schedule is soon on time again, and the concern
 * would otherwise vanish before it raised an alert.
 */
const MIN_GAP_SHOWN_MS = 300_000;

/** A run of scheduled times that were missed and got no event. `foundAt` is when the latest was found. */
interface Gap {
  first: number;
  last: number;
  foundAt: number;
}

interface ScheduleCursor {
  /** The timetable's settings, as JSON. When they change, the schedule starts afresh from the present. */
  timetable: string;
  /** Every scheduled time up to this one has had its event, or has been skipped. */
  at: number;
  gap?: Gap | undefined;
}

interface EventContext {
  source: string;
  timeZone: string;
  now: number;
}

export const scheduleSource: SourceType<typeof scheduleSettings> = {
  settings: scheduleSettings,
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

export const schedule = { sources: { schedule: scheduleSource } };

/**
 * Makes an event at each scheduled time. The event is committed together with the advanced cursor, so neither another
 * node nor a restart makes it again.
 */
async function runSchedule(
  timetable: Timetable,
  settings: ScheduleSettings,
  context: SourceContext,
  watch: Watch,
): Promise<void> {
  const { name: source, clock } = context;
  const { cron, every, from, timeZone } = settings;
  const timetableSettings = JSON.stringify([cron, every, from, timeZone]);
  const moveTo = async (at: number, events: IncomingEvent[], gap?: Gap) => {
    const value: ScheduleCursor = { timetable: timetableSettings, at, gap };
    await watch.commit(events, [{ kind: CURSOR, key: CURSOR, value }]);
    return value;
  };

  const saved = await watch.note<ScheduleCursor>(CURSOR, CURSOR);
  let cursor = saved?.timetable === timetableSettings ? saved : await moveTo(clock.now(), []);
  const health = await SourceHealth.begin(context, watch);
  health.caughtUpAt ??= cursor.at;
  while (!watch.signal.aborted) {
    const now = clock.now();
    if (cursor.at - now < MISSED_AFTER_MS) health.clear("clock");
    else health.raise("clock", clockIsBehind(cursor.at));
    if (cursor.gap && settings.missed === undefined) health.raise("missed", timesWereMissed(cursor.gap));
    else health.clear("missed");

    const due = dueTimes(timetable, cursor.at, now, settings);
    const last = due.times.at(-1) ?? due.skipped?.last;
    if (last === undefined) {
      await sleep(clock, Math.min((timetable(cursor.at) ?? Infinity) - now, MAX_SLEEP_MS), watch.signal);
    } else {
      cursor = await moveTo(last, eventsOf(due, { source, timeZone, now }), gapAfter(cursor.gap, due, now));
      health.caughtUpAt = cursor.at;
    }
  }
}

function timetableOf({ cron, every, from = DEFAULT_START, timeZone }: ScheduleSettings): Timetable {
  if (cron !== undefined) return cronTimetable(cron, timeZone);
  assert(every !== undefined);
  return intervalTimetable(every, from, timeZone);
}

/** The missed times to report next. They are forgotten at the first punctual event after `MIN_GAP_SHOWN_MS`. */
function gapAfter(gap: Gap | undefined, { skipped, times }: DueTimes, now: number): Gap | undefined {
  if (skipped) return { first: gap?.first ?? skipped.first, last: skipped.last, foundAt: now };
  const isOnTime = times.some((time) => now - time < MISSED_AFTER_MS);
  return gap && isOnTime && now - gap.foundAt >= MIN_GAP_SHOWN_MS ? undefined : gap;
}

function timesWereMissed({ first, last }: Gap): string {
  const which = first === last ? `The run at ${utc(first)} was` : `Runs from ${utc(first)} to ${utc(last)} were`;
  return (
    `${which} missed, and only the latest run was made up for. Do that work by hand if it is still needed. ` +
    "To choose what becomes of missed runs, set missed to all, latest or skip."
  );
}

function clockIsBehind(cursor: number): string {
  return (
    `The clock has gone back, and no event is made until it passes ${new Date(cursor).toISOString()} again. ` +
    "Set it right. If it is right now, change the schedule's times or rename the source to start afresh."
  );
}

/** An event for each due time. All skipped times share one event, which is recorded but reaches no route. */
function eventsOf({ skipped, times }: DueTimes, context: EventContext): IncomingEvent[] {
  const events = times.map((time) => dueEvent(time, context));
  return skipped ? [missedEvent(utc(skipped.first), utc(skipped.last), context), ...events] : events;
}

/** As in 2026-03-29T03:00:00. Swedish is the locale that writes a time in the order of ISO 8601. */
function localTime(time: number, timeZone: string): string {
  return new Date(time).toLocaleString("sv-SE", { timeZone }).replace(" ", "T");
}

function dueEvent(time: number, { source, timeZone, now }: EventContext): IncomingEvent {
  const scheduledTime = utc(time);
  const body = { scheduledTime, localTime: localTime(time, timeZone), timeZone, late: now - time >= MISSED_AFTER_MS };
  return jsonEvent(body, { eventId: scheduledTime, type: "schedule.due", subject: source, occurredAt: scheduledTime });
}

function missedEvent(first: string, last: string, { source }: EventContext): IncomingEvent {
  return {
    ...jsonEvent({ first, last }, { eventId: `${first}/${last}`, type: "schedule.missed", subject: source }),
    filteredBecause: `The times from ${first} to ${last} were missed, and the source's rule does not make up for them.`,
  };
}

function utc(time: number): string {
  return new Date(time).toISOString().replace(".000", "");
}
