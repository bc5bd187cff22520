// Between the connector's messages and the SDK's.
import type { ServiceBusMessage, ServiceBusReceivedMessage } from "@azure/service-bus";
import { type Json, writeJson } from "../../../core/json.ts";
import { bytesInBase64 } from "../../flow/live/http/request.ts";
import type { Parameters } from "../../flow/live/parameters.ts";
import { refusal } from "../../flow/live/sent.ts";
import { jsonOf, propertyOf } from "../client/values.ts";

const TICKS_PER_MS = 10_000;
const LONGEST_ID = 128;

const TEXTS: Record<string, keyof ServiceBusMessage> = {
  ContentType: "contentType",
  MessageId: "messageId",
  SessionId: "sessionId",
  CorrelationId: "correlationId",
  Label: "subject",
  To: "to",
  ReplyTo: "replyTo",
  ReplyToSessionId: "replyToSessionId",
};

/** Without an id of the flow's, the idempotency key lets a queue that detects duplicates drop a retry. */
export function outgoing(parameters: Parameters, idempotencyKey: string): ServiceBusMessage {
  const text = (name: string) => parameters.optional(`message/${name}`);
  const texts = Object.entries(TEXTS).flatMap(([name, key]) => (text(name) ? [[key, text(name)]] : []));
  const properties = Object.entries(parameters.object("message/Properties"));
  const ticks = text("TimeToLive") && parameters.matching("message/TimeToLive", /^\d{1,19}$/, "a number of ticks");
  const scheduled = text("ScheduledEnqueueTimeUtc");
  const message: ServiceBusMessage = {
    body: bytesInBase64(parameters.value("message/ContentData") ?? ""),
    messageId: idempotencyKey,
    applicationProperties: Object.fromEntries(properties.map(([name, value]) => [name, propertyOf(value)])),
    ...Object.fromEntries(texts),
    ...(ticks && { timeToLive: Math.min(Math.round(Number(ticks) / TICKS_PER_MS), 2 ** 32 - 1) }),
    ...(scheduled && { scheduledEnqueueTimeUtc: timeIn(scheduled) }),
  };
  if ([message.messageId, message.sessionId].some((id) => String(id).length > LONGEST_ID)) {
    throw refusal(
      `The MessageId or SessionId is longer than ${LONGEST_ID} characters.`,
      "Make it from shorter fields.",
    );
  }
  return message;
}

export function incoming(message: ServiceBusReceivedMessage): Json {
  const { body, applicationProperties = {}, lockToken, sequenceNumber } = message;
  const content = Buffer.isBuffer(body) || typeof body === "string" ? body : writeJson(jsonOf(body));
  return {
    ContentData: Buffer.from(content).toString("base64"),
    ContentTransferEncoding: "Base64",
    Properties: jsonOf(applicationProperties),
    ...Object.fromEntries(Object.entries(TEXTS).map(([name, key]) => [name, jsonOf(message[key])])),
    LockToken: lockToken ?? null,
    SequenceNumber: sequenceNumber?.toNumber() ?? null,
  };
}

/** One without a zone is in UTC, as the parameter's name says. */
function timeIn(text: string): Date {
  const time = new Date(text.replace(/(T[\d:.]+)$/, "$1Z"));
  if (/^\d{4}-/.test(text) && !Number.isNaN(time.getTime())) return time;
  throw refusal("The ScheduledEnqueueTimeUtc is not a time.", "Write one such as 2026-01-05T09:00:00Z.");
}
