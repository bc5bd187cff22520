import { EN_US } from "../formats/culture.ts";
import { formatDuration } from "../time/duration.ts";
import { formatTimestamp } from "../time/format.ts";
import { readTimestamp } from "../time/parse.ts";
import { readExactTimestamp } from "../time/parse-exact.ts";
import { addTime, fieldsOf, startOf, TIME_UNITS, type Timestamp, type TimeUnit } from "../time/timestamp.ts";
import { convertZone, findZone, UTC, type WindowsTimeZone } from "../time/zones.ts";
import { fromNumeric } from "../values/types.ts";
import { cultureArgument, type FunctionBody, type FunctionFamily, type Invocation } from "./call.ts";

export const dates: FunctionFamily = {
  "utcNow(format?)": (call) => formatted(now(call), call, 0),
  "getFutureTime(count, unit, format?)": (call) =>
    formatted(addTime(now(call), call.integer(0), unit(call, 1)), call, 2),
  "getPastTime(count, unit, format?)": (call) =>
    formatted(addTime(now(call), -call.integer(0), unit(call, 1)), call, 2),
  "addSeconds(timestamp, count, format?)": adding("second"),
  "addMinutes(timestamp, count, format?)": adding("minute"),
  "addHours(timestamp, count, format?)": adding("hour"),
  "addDays(timestamp, count, format?)": adding("day"),
  "addToTime(timestamp, count, unit, format?)": shifting(1),
  "subtractFromTime(timestamp, count, unit, format?)": shifting(-1),
  "startOfHour(timestamp, format?)": (call) => formatted(startOf(timestamp(call), "hour"), call, 1),
  "startOfDay(timestamp, format?)": (call) => formatted(startOf(timestamp(call), "day"), call, 1),
  "startOfMonth(timestamp, format?)": (call) => formatted(startOf(timestamp(call), "month"), call, 1),
  "dayOfWeek(timestamp)": (call) => fieldsOf(timestamp(call)).dayOfWeek,
  "dayOfMonth(timestamp)": (call) => fieldsOf(timestamp(call)).day,
  "dayOfYear(timestamp)": (call) => fieldsOf(timestamp(call)).dayOfYear,
  "ticks(timestamp)": (call) => fromNumeric(timestamp(call).ticks),
  "dateDifference(start, end)": dateDifference,
  "formatDateTime(timestamp, format?, locale?)": formatDateTime,
  "parseDateTime(text, locale?, format?)": parseDateTime,
  "convertFromUtc(timestamp, zone, format?)": (call) =>
    formatted(convertZone(timestamp(call), UTC, zone(call, 1)), call, 2),
  "convertToUtc(timestamp, zone, format?)": (call) =>
    formatted(convertZone(timestamp(call), zone(call, 1), UTC), call, 2),
  "convertTimeZone(timestamp, from, to, format?)": (call) =>
    formatted(convertZone(timestamp(call), zone(call, 1), zone(call, 2)), call, 3),
};

function adding(step: TimeUnit): FunctionBody {
  return (call) => formatted(addTime(timestamp(call), call.integer(1), step), call, 2);
}

function shifting(direction: 1 | -1): FunctionBody {
  return (call) => formatted(addTime(timestamp(call), direction * call.integer(1), unit(call, 2)), call, 3);
}

function dateDifference(call: Invocation): string {
  const start = timestamp(call, 0);
  const end = timestamp(call, 1);
  return formatDuration(end.ticks - start.ticks);
}

function formatDateTime(call: Invocation): string {
  return formatTimestamp(timestamp(call), call.has(1) ? call.string(1) : "o", cultureArgument(call, 2).dates);
}

function parseDateTime(call: Invocation): string {
  const text = call.string(0);
  const style = cultureArgument(call, 1).dates;
  const time = call.has(2)
    ? readExactTimestamp(text, call.string(2), style, now(call))
    : readTimestamp(text, style, now(call));
  return formatTimestamp(time, "o");
}

function now(call: Invocation): Timestamp {
  return { ticks: call.scope.now(), zone: "Z" };
}

function timestamp(call: Invocation, index = 0): Timestamp {
  return readTimestamp(call.string(index), EN_US.dates, now(call));
}

function zone(call: Invocation, index: number): WindowsTimeZone {
  const found = findZone(call.string(index));
  if (!found) throw call.invalid(index, "a Windows time zone", "Use an id such as 'W. Europe Standard Time' or 'UTC'.");
  return found;
}

function unit(call: Invocation, index: number): TimeUnit {
  const name = call.string(index).toLowerCase();
  const found = TIME_UNITS.find((candidate) => candidate === name);
  if (!found) throw call.invalid(index, "'Second', 'Minute', 'Hour', 'Day', 'Week', 'Month' or 'Year'");
  return found;
}

function formatted(time: Timestamp, call: Invocation, formatIndex: number): string {
  return formatTimestamp(time, call.has(formatIndex) ? call.string(formatIndex) : "o");
}
