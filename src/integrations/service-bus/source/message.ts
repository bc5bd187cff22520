import type { ServiceBusReceivedMessage } from "@azure/service-bus";
import { asName, writeJson } from "../../../core/json.ts";
import type { ReceivedMessage } from "../../shared/brokers/source/event.ts";
import { jsonOf } from "../client/values.ts";

/** An application can give any text as the reason. Only what looks like a name is fit for a log. */
const PLAIN_REASON = /^[\w .-]{1,64}$/;

export function messageOf(received: ServiceBusReceivedMessage): ReceivedMessage {
  // The reason is kept apart, or a broker target would send it on with the reprocessed message.
  const { DeadLetterReason, DeadLetterErrorDescription, ...properties } = received.applicationProperties ?? {};
  return {
    ...bodyOf(received),
    messageId: nameOf(received.messageId),
    correlationId: nameOf(received.correlationId),
    isRedelivered: Boolean(received.deliveryCount),
    properties: Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, jsonOf(value)])),
    system: {
      subject: received.subject,
      "session-id": received.sessionId,
      "reply-to": received.replyTo,
      "reply-to-session-id": received.replyToSessionId,
      to: received.to,
      "partition-key": received.partitionKey,
      "sequence-number": received.sequenceNumber?.toString(),
      "enqueued-at": received.enqueuedTimeUtc?.toJSON(),
      "dead-letter-reason": nameOf(DeadLetterReason),
      "dead-letter-description": nameOf(DeadLetterErrorDescription),
    },
    fields: { subject: received.sessionId },
  };
}

export function deadLetterOf(received: ServiceBusReceivedMessage): ReceivedMessage {
  const message = messageOf(received);
  const reason = message.system["dead-letter-reason"] ?? "";
  const deadLetter = PLAIN_REASON.test(reason)
    ? `Service Bus dead-lettered the message: ${reason.replace(/\.$/, "")}.`
    : "Service Bus dead-lettered the message. Any reason is in the header :dead-letter-reason.";
  return { ...message, deadLetter };
}

/** Senders other than Azure's SDKs may send an AMQP value, which has no bytes of its own. */
function bodyOf(received: ServiceBusReceivedMessage): Pick<ReceivedMessage, "body" | "contentType"> {
  const { body, contentType } = received;
  if (Buffer.isBuffer(body)) return { body, contentType };
  if (body === undefined || body === null) return { body: new Uint8Array(), contentType };
  if (typeof body === "string") return { body: Buffer.from(body), contentType };
  if (received._rawAmqpMessage.bodyType === "data") return { body: Buffer.concat(body), contentType };
  return { body: Buffer.from(writeJson(jsonOf(body))), contentType: "application/json" };
}

function nameOf(value: unknown): string | undefined {
  return asName(jsonOf(value));
}
