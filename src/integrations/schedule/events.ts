import type { IncomingEvent } from "../../core/event.ts";
import { type JsonObject, writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { type DueTimes, MISSED_AFTER_MS } from "./due.ts";

const JSON_TYPE = "application/json";

export interface EventContext {
  source: string;
  timeZone: string;
  now: number;
}

/** Skipped times leave one event on record, which fires no route. */
export function eventsOf({ skipped, times }: DueTimes, occasion: EventContext): IncomingEvent[] {
  const events = times.map((time) => dueEvent(time, occasion));
  return skipped ? [missedEvent(utc(skipped.first), utc(skipped.last), occasion), ...events] : events;
}

/** As in 2026-03-29T03:00:00. Swedish is the locale that writes a time in the order of ISO 8601. */
export function localTime(time: number, timeZone: string): string {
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
    withheld: `The times from ${first} to ${last} were missed, and the source's rule does not make up for them.`,
  };
}

function jsonEvent(body: JsonObject, fields: IncomingEvent["fields"]): IncomingEvent {
  const payload = new Payload(Buffer.from(writeJson(body)), JSON_TYPE, body);
  return { payload, fields, headers: { "content-type": JSON_TYPE }, queries: {} };
}

export function utc(time: number): string {
  return new Date(time).toISOString().replace(".000", "");
}
