import type { Json } from "../../core/json.ts";
import { settings } from "../../integrations/schedule/settings.ts";
import { settledText } from "../../wdl/definitions/settled.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { ianaNameOf } from "../../wdl/expressions/time/zones.ts";
import { type DraftInput, DraftVariable, type SourceDraft } from "./model.ts";

interface Recurrence {
  frequency: string;
  interval: number;
  /** With no offset, or empty. */
  start: string;
  minutes: string;
  hours: string;
  weekDays: string;
  monthDays: string;
}

const UNITS = new Map([
  ["second", { size: 1, suffix: "s" }],
  ["minute", { size: 1, suffix: "m" }],
  ["hour", { size: 1, suffix: "h" }],
  ["day", { size: 1, suffix: "d" }],
  ["week", { size: 7, suffix: "d" }],
]);

export function schedule({ trigger, flow }: DraftInput): SourceDraft | undefined {
  if (trigger.type !== "Recurrence") return undefined;
  const text = (...keys: string[]): string => {
    const values: (Json | undefined)[] = [valueAt(trigger.json, "recurrence", ...keys)];
    return values
      .flat()
      .map((value) => settledText(value, flow))
      .join();
  };
  const recurrence: Recurrence = {
    frequency: text("frequency").toLowerCase(),
    interval: Number(text("interval")),
    start: text("startTime").slice(0, 19),
    minutes: text("schedule", "minutes"),
    hours: text("schedule", "hours"),
    weekDays: text("schedule", "weekDays"),
    monthDays: text("schedule", "monthDays"),
  };
  const zone = new DraftVariable("TIME_ZONE", "the time zone's IANA name, such as Europe/Berlin");
  const timeZone = text("timeZone") === "" ? undefined : (ianaNameOf(text("timeZone")) ?? zone);
  const times = timesOf(recurrence);
  const isUsable = settings.safeParse({ type: "schedule", ...times }).success;
  const cron = new DraftVariable(
    "CRON",
    'when to run, such as "30 7 * * MON-FRI": the recurrence could not be carried over',
  );
  return { source: { type: "schedule", ...(isUsable ? times : { cron }), timeZone }, hasSameBody: false };
}

function timesOf(recurrence: Recurrence): Record<string, string | undefined> {
  const { frequency, interval, start, minutes, hours, weekDays } = recurrence;
  const unit = UNITS.get(frequency);
  const isByCalendar = /^(?:day|week)$/.test(frequency) && minutes + hours + weekDays !== "";
  if (unit && !isByCalendar) return { every: `${interval * unit.size}${unit.suffix}`, from: start || undefined };
  // A cron pattern cannot count days, weeks or months from a start.
  return interval === 1 ? { cron: cronOf(recurrence) } : {};
}

/** What the schedule leaves open comes from the start time. Undefined if that does not tell the day either. */
function cronOf({ frequency, start, minutes, hours, weekDays, monthDays }: Recurrence): string | undefined {
  const first = start === "" ? undefined : new Date(`${start}Z`);
  const time = `${minutes || (first?.getUTCMinutes() ?? 0)} ${hours || (first?.getUTCHours() ?? 0)}`;
  const weekDay = weekDays.replace(/([a-z]{3})[a-z]*/gi, "$1").toUpperCase() || first?.getUTCDay();
  const monthDay = monthDays || first?.getUTCDate();
  if (frequency === "day") return `${time} * * *`;
  if (frequency === "week" && weekDay !== undefined) return `${time} * * ${weekDay}`;
  return frequency === "month" && monthDay !== undefined ? `${time} ${monthDay} * *` : undefined;
}
