// An event follows from its number alone, so the sink can check a million bodies without holding any.
import { hash } from "node:crypto";

const BODY_BYTES = 600;
const FIRST_TIME = Date.UTC(2026, 0, 1);
const SUBJECTS = 1_000;

export function fieldsOf(number) {
  return {
    // Real senders' ids are unordered, which is the costly case for an index, so these are too.
    eventId: hash("md5", String(number)),
    eventType: "order.changed",
    entityId: `order-${number % SUBJECTS}`,
    version: Math.floor(number / SUBJECTS) + 1,
    occurredAt: new Date(FIRST_TIME + number).toISOString(),
  };
}

export function bodyOf(number, bytes = BODY_BYTES) {
  const opening = `${JSON.stringify({ number, ...fieldsOf(number) }).slice(0, -1)},"note":"`;
  return `${opening.padEnd(bytes - 2, "-")}"}`;
}

/** NaN unless the body is a benchmark event, or holds one as a JSON string. */
export function numberOf(body) {
  return Number(/\{\\?"number\\?":(\d+),/.exec(body)?.[1]);
}
