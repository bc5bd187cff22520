import { createRequire } from "node:module";
import type * as windowsIana from "windows-iana";
import { DAY_MS, MINUTE_MS } from "../../../core/clock.ts";
import { invalidValue } from "../error.ts";
import { addTime, millisecondsAt, type Timestamp } from "./timestamp.ts";

export interface WindowsTimeZone {
  isUtc: boolean;
  /** Minutes ahead of UTC, at a time given in milliseconds since 1970. */
  offsetAt(ms: number): number;
}

export const UTC: WindowsTimeZone = { isUtc: true, offsetAt: () => 0 };

/** In CLDR's table, this territory marks the IANA zone that represents a whole Windows zone. */
const WORLD = "001";
/**
 * Corrections to windows-iana, which maps these Windows zones to Chihuahua and Almaty. Those cities have since changed
 * their offsets.
 */
const REMAPPED = new Map([
  ["mountain standard time (mexico)", "America/Mazatlan"],
  ["central asia standard time", "Asia/Bishkek"],
]);

const cache = new Map([["utc", UTC]]);

/** The zone of a Windows id in any letter case. */
export function findZone(id: string): WindowsTimeZone | undefined {
  const key = id.toLowerCase();
  const zone = cache.get(key) ?? load(key);
  if (zone) cache.set(key, zone);
  return zone;
}

/** The IANA name that stands for a Windows id in any letter case. */
export function ianaNameOf(id: string): string | undefined {
  // Loaded on use, so that commands which convert no time start sooner.
  const { WINDOWS_TO_IANA_MAP: zones }: typeof windowsIana = createRequire(import.meta.url)("windows-iana");
  const key = id.toLowerCase();
  const mapped = zones.find((zone) => zone.territory === WORLD && zone.windowsName.toLowerCase() === key);
  return REMAPPED.get(key) ?? mapped?.iana[0];
}

function load(id: string): WindowsTimeZone | undefined {
  const timeZone = ianaNameOf(id);
  if (!timeZone) return undefined;
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  return { isUtc: false, offsetAt: (ms) => readOffset(format.format(ms)) };
}

function readOffset(text: string): number {
  const [, sign, hours = "0", minutes = "0"] = /GMT([+-])(\d\d):(\d\d)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** Throws a problem if the source zone skipped this time, as at the start of daylight saving time. */
export function convertZone(time: Timestamp, source: WindowsTimeZone, destination: WindowsTimeZone): Timestamp {
  const utc = addTime(time, -offsetOfLocal(time, source), "minute");
  const local = addTime(utc, destination.offsetAt(millisecondsAt(utc.ticks)), "minute");
  return { ticks: local.ticks, zone: destination.isUtc ? "Z" : "" };
}

/**
 * A time that occurs twice, at the end of daylight saving time, is taken as standard time, which has the lower offset.
 */
function offsetOfLocal(time: Timestamp, zone: WindowsTimeZone): number {
  if (zone.isUtc || time.zone === "+00:00") return 0;
  if (time.zone === "Z") {
    throw invalidValue(
      "The timestamp is marked as UTC, but the source time zone is another.",
      "Give 'UTC' as the source, or leave the Z out of a local time.",
    );
  }
  const ms = millisecondsAt(time.ticks);
  const nearby = [zone.offsetAt(ms - DAY_MS), zone.offsetAt(ms + DAY_MS)];
  const fitting = nearby.filter((offset) => zone.offsetAt(ms - offset * MINUTE_MS) === offset);
  if (fitting.length > 0) return Math.min(...fitting);
  throw invalidValue(
    "The time does not exist in the source time zone: its clocks skipped it.",
    "Check the source time zone, or keep times in UTC.",
  );
}
