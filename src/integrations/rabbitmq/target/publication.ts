import { Problem } from "../../../core/problem.ts";
import { evaluateName } from "../../shared/brokers/target/message.ts";
import type { SendAttempt } from "../../shared/brokers/target/target.ts";
import type { Publication } from "../client/publisher.ts";
import { MAX_NAME_BYTES } from "../client/settings.ts";
import { writeTable } from "../client/table.ts";
import { type RabbitMqTargetSettings, RESERVED_HEADER } from "./settings.ts";

/** Throws a problem if the message does not fit AMQP. */
export function publicationOf({ message, scope }: SendAttempt, settings: RabbitMqTargetSettings): Publication {
  const { body, contentType, messageId, correlationId } = message;
  const { queue = "", exchange = "", routingKey } = settings;
  const properties = Object.entries(message.properties).filter(([name]) => !RESERVED_HEADER.test(name));
  return {
    exchange,
    routingKey: routingKey ? checkLength(evaluateName(routingKey, scope, "routingKey"), "routing key") : queue,
    content: Buffer.from(body.buffer, body.byteOffset, body.length),
    options: {
      messageId: checkLength(messageId, "id"),
      correlationId: checkLength(correlationId, "correlation id"),
      ...(contentType && { contentType: checkLength(contentType, "content type") }),
      headers: writeTable(Object.fromEntries(properties)),
    },
  };
}

function checkLength(text: string, what: string): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_NAME_BYTES) return text;
  throw new Problem({
    code: "field-too-long",
    problem: `The message's ${what} has ${bytes} bytes, and RabbitMQ takes ${MAX_NAME_BYTES}.`,
    mend: "Use a shorter value.",
  });
}
