import { sleep } from "../../core/clock.ts";
import type { IncomingEvent } from "../../core/event.ts";
import type { SourceContext } from "../../core/source.ts";
import type { Watch } from "../../core/watch.ts";
import { Health } from "../shared/health.ts";
import { type DueTimes, dueTimes, MISSED_AFTER_MS } from "./due.ts";
import { eventsOf, utc } from "./events.ts";
import type { ScheduleSettings } from "./settings.ts";
import type { Timetable } from "./timetable.ts";

const CURSOR = "cursor";
/** Timers do not follow the time of day, so a clock that has jumped is noticed only on waking. */
const MAX_SLEEP_MS = 10_000;
/** A frequent schedule is on time again at once, and its missed times must show for long enough to alert. */
const MIN_GAP_SHOWN_MS = 300_000;

/** The first and the last of the times that did not fire. */
interface Gap {
  first: number;
  last: number;
  foundAt: number;
}

interface ScheduleCursor {
  /** The settings that the times come from. Other times owe nothing for the past. */
  timetable: string;
  /** Every time up to this one has been dealt with. */
  at: number;
  gap?: Gap | undefined;
}

/** Commits each time's event together with the cursor that passes it, so no node and no restart makes it again. */
export async function runSchedule(
  timetable: Timetable,
  settings: ScheduleSettings,
  context: SourceContext,
  watch: Watch,
): Promise<void> {
  const { name: source, clock } = context;
  const { cron, every, from, timeZone } = settings;
  const identity = JSON.stringify([cron, every, from, timeZone]);
  const moveTo = async (at: number, events: IncomingEvent[], gap?: Gap) => {
    const value: ScheduleCursor = { timetable: identity, at, gap };
    await watch.commit(events, [{ kind: CURSOR, key: CURSOR, value }]);
    return value;
  };

  const saved = await watch.note<ScheduleCursor>(CURSOR, CURSOR);
  let cursor = saved?.timetable === identity ? saved : await moveTo(clock.now(), []);
  const health = await Health.begin(context, watch);
  health.caughtUpAt ??= cursor.at;
  while (!watch.signal.aborted) {
    const now = clock.now();
    if (cursor.at - now < MISSED_AFTER_MS) health.clear("clock");
    else health.raise("clock", clockIsBehind(cursor.at));
    if (cursor.gap && settings.missed === undefined) health.raise("missed", timesWereMissed(cursor.gap));
    else health.clear("missed");

    const found = dueTimes(timetable, cursor.at, now, settings);
    const last = found.times.at(-1) ?? found.skipped?.last;
    if (last === undefined) {
      await sleep(clock, Math.min((timetable(cursor.at) ?? Infinity) - now, MAX_SLEEP_MS), watch.signal);
    } else {
      cursor = await moveTo(last, eventsOf(found, { source, timeZone, now }), gapAfter(cursor.gap, found, now));
      health.caughtUpAt = cursor.at;
    }
  }
}

/** A gap is forgotten when a later time fires on time. */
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
