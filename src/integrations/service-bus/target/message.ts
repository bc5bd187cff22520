import type { ServiceBusMessage } from "@azure/service-bus";
import { Problem } from "../../../core/problem.ts";
import { evaluateName } from "../../shared/brokers/target/message.ts";
import type { SendAttempt } from "../../shared/brokers/target/target.ts";
import { propertyOf } from "../client/values.ts";
import type { BusTargetSettings } from "./settings.ts";

const MAX_ID_LENGTH = 128;

/** Throws a problem if the event makes no message. */
export function busMessageOf(
  { message, scope }: SendAttempt,
  { sessionId, subject }: BusTargetSettings,
): ServiceBusMessage {
  const { body, contentType, correlationId } = message;
  const properties = Object.entries(message.properties).map(([name, value]) => [name, propertyOf(value)]);
  return {
    // Anything but bytes the SDK would write as JSON.
    body: Buffer.from(body.buffer, body.byteOffset, body.length),
    messageId: checkLength(message.messageId, "messageId"),
    correlationId,
    applicationProperties: Object.fromEntries(properties),
    ...(contentType && { contentType }),
    ...(sessionId && { sessionId: checkLength(evaluateName(sessionId, scope, "sessionId"), "sessionId") }),
    ...(subject && { subject: evaluateName(subject, scope, "subject") }),
  };
}

function checkLength(id: string, key: string): string {
  if (id.length <= MAX_ID_LENGTH) return id;
  throw new Problem({
    code: "id-too-long",
    problem: `The target's ${key} gave ${id.length} characters, and Service Bus takes ${MAX_ID_LENGTH}.`,
    mend: "Make it from shorter fields.",
  });
}
