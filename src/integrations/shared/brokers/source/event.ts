import { hash } from "node:crypto";
import {
  BROKER_HEADER_PREFIX,
  type BrokerMessage,
  PROPERTIES_HEADER,
  UNSTORED_HEADER,
} from "../../../../core/broker-message.ts";
import type { IncomingEvent } from "../../../../core/event.ts";
import { writeJson } from "../../../../core/json.ts";
import { Payload } from "../../../../core/payload.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeSize } from "../../../../core/settings.ts";
import { decodeAhead, readPayload } from "../../../webhook/read-payload.ts";
import { CREDENTIAL_NAME } from "../../../webhook/scrub.ts";
import { MAX_EVENT_BYTES } from "./settings.ts";

export interface ReceivedMessage extends BrokerMessage {
  /** What else the broker says of it, by lower-case names such as `routing-key`. Each is a header, after a colon. */
  system: Record<string, string | undefined>;
  /** What the broker's own convention gives besides the two ids. */
  fields?: IncomingEvent["fields"] | undefined;
  isRedelivered?: boolean | undefined;
  /** Why its source finds it unfit, in whole sentences. */
  defect?: string | undefined;
  /** Why the broker gave it up. It is parked as it is, and is a duplicate if it was stored before that. */
  deadLetter?: string | undefined;
}

const PRINTABLE = /^[\t -~]*$/;

/** Never rejects: the broker would bring such a message back for ever, ahead of all others. */
export async function eventOf(message: ReceivedMessage): Promise<IncomingEvent> {
  const { body, contentType = "", defect } = message;
  if (defect !== undefined) return parkedEvent(message, body, defect);
  if (!PRINTABLE.test(contentType)) return parkedEvent(message, body, "The message's content type is not ASCII text.");
  try {
    const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
    const request = { body: bytes, headers: { "content-type": contentType } };
    await decodeAhead(request);
    const payload = readPayload(request);
    const event = withPayload(message, new Payload(body, payload.contentType, payload.value));
    return { ...event, defect: message.deadLetter };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return parkedEvent(message, body, `The message's body cannot be read. ${error.message}`);
  }
}

/** The record of an oversized message that the broker keeps among its own dead letters. */
export function recordOfOversized(message: ReceivedMessage, maxSize: number): IncomingEvent {
  const mend = "Raise maxSize, send it again from the broker's dead letters, and discard this job.";
  return partialEvent(
    message,
    new Uint8Array(),
    `${describeOversize(message, maxSize)}, so its body was not stored. ${mend}`,
  );
}

/** An oversized message with all of its bytes: one event, or one for each part if no event can hold them. */
export function eventsOfOversized(
  message: ReceivedMessage,
  maxSize: number,
  partBytes = MAX_EVENT_BYTES,
): IncomingEvent[] {
  const { body } = message;
  const problem = describeOversize(message, maxSize);
  const parts = Math.ceil(body.length / partBytes);
  if (parts === 1)
    return [parkedEvent(message, body, `${problem}. Its body is stored: reprocess this job to deliver it.`)];
  return Array.from({ length: parts }, (_, index) => {
    const bytes = body.subarray(index * partBytes, (index + 1) * partBytes);
    const detail = `${problem}. This is part ${index + 1} of ${parts} of its body. Download the parts, and discard their jobs.`;
    const event = partialEvent(message, bytes, detail);
    return { ...event, idScope: `${event.idScope} ${index}` };
  });
}

function describeOversize({ body }: ReceivedMessage, maxSize: number): string {
  return `The message has ${body.length} bytes, and maxSize is ${writeSize(maxSize)}`;
}

function partialEvent(message: ReceivedMessage, bytes: Uint8Array, defect: string): IncomingEvent {
  const event = parkedEvent(message, bytes, defect);
  return { ...event, headers: { ...event.headers, [UNSTORED_HEADER]: String(message.body.length - bytes.length) } };
}

/** Its id counts only together with its bytes, so that it is no duplicate when it is changed and sent again. */
function parkedEvent(message: ReceivedMessage, body: Uint8Array, defect: string): IncomingEvent {
  const { contentType } = message;
  // It keeps its type, which a correction will have too, and until then is read as bytes.
  const type = contentType && PRINTABLE.test(contentType) ? contentType : null;
  const payload = new Payload(body, type, new Payload(body, null).value);
  const reasons = message.deadLetter ? `${message.deadLetter} ${defect}` : defect;
  return { ...withPayload(message, payload), idScope: `unfit ${hash("sha256", body, "base64url")}`, defect: reasons };
}

function withPayload(message: ReceivedMessage, payload: Payload): IncomingEvent {
  const { messageId, correlationId, fields, isRedelivered } = message;
  return {
    payload,
    headers: headersOf(message),
    queries: {},
    isRedelivered,
    fields: { ...fields, eventId: messageId || undefined, correlationId: correlationId || undefined },
  };
}

function headersOf({ properties, system, contentType, messageId, correlationId }: ReceivedMessage) {
  const kept = Object.entries(properties).filter(([name]) => !CREDENTIAL_NAME.test(name));
  const own = Object.entries({ ...system, "message-id": messageId, "correlation-id": correlationId });
  const headers: [string, string | undefined][] = [
    ...kept
      .filter(([name]) => !name.startsWith(BROKER_HEADER_PREFIX))
      .map(([name, value]): [string, string] => [
        name.toLowerCase(),
        typeof value === "string" ? value : writeJson(value),
      ]),
    ...own.map(([name, value]): [string, string | undefined] => [BROKER_HEADER_PREFIX + name, value]),
    [PROPERTIES_HEADER, writeJson(Object.fromEntries(kept))],
    ["content-type", contentType],
  ];
  return Object.fromEntries(headers.filter((header): header is [string, string] => header[1] !== undefined));
}
