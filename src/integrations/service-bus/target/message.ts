import type { ServiceBusMessage } from "@azure/service-bus";
import { Problem } from "../../../core/problem.ts";
import { evaluateName } from "../../shared/brokers/target/message.ts";
import type { Sending } from "../../shared/brokers/target/target.ts";
import { propertyOf } from "../client/values.ts";
import type { ServiceBusSettings } from "./settings.ts";

const LONGEST_ID = 128;

/** Throws a problem if the event makes no message. */
export function busMessageOf(
  { message, scope }: Sending,
  { sessionId, subject }: ServiceBusSettings,
): ServiceBusMessage {
  const { body, contentType, correlationId } = message;
  const properties = Object.entries(message.properties).map(([name, value]) => [name, propertyOf(value)]);
  return {
    // Anything but bytes the SDK would write as JSON.
    body: Buffer.from(body.buffer, body.byteOffset, body.length),
    messageId: shortEnough(message.messageId, "messageId"),
    correlationId,
    applicationProperties: Object.fromEntries(properties),
    ...(contentType && { contentType }),
    ...(sessionId && { sessionId: shortEnough(evaluateName(sessionId, scope, "sessionId"), "sessionId") }),
    ...(subject && { subject: evaluateName(subject, scope, "subject") }),
  };
}

function shortEnough(id: string, key: string): string {
  if (id.length <= LONGEST_ID) return id;
  throw new Problem({
    code: "id-too-long",
    problem: `The target's ${key} gave ${id.length} characters, and Service Bus takes ${LONGEST_ID}.`,
    mend: "Make it from shorter fields.",
  });
}
