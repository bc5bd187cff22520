import { Problem } from "../../../core/problem.ts";
import { evaluateName } from "../../shared/brokers/target/message.ts";
import type { Sending } from "../../shared/brokers/target/target.ts";
import type { Publication } from "../client/publisher.ts";
import { LONGEST_NAME_BYTES } from "../client/settings.ts";
import { writeTable } from "../client/table.ts";
import { BROKERS_OWN, type RabbitMqTargetSettings } from "./settings.ts";

/** Throws a problem if the message does not fit AMQP. */
export function publicationOf({ message, scope }: Sending, settings: RabbitMqTargetSettings): Publication {
  const { body, contentType, messageId, correlationId } = message;
  const { queue = "", exchange = "", routingKey } = settings;
  const properties = Object.entries(message.properties).filter(([name]) => !BROKERS_OWN.test(name));
  return {
    exchange,
    routingKey: routingKey ? short(evaluateName(routingKey, scope, "routingKey"), "routing key") : queue,
    content: Buffer.from(body.buffer, body.byteOffset, body.length),
    options: {
      messageId: short(messageId, "id"),
      correlationId: short(correlationId, "correlation id"),
      ...(contentType && { contentType: short(contentType, "content type") }),
      headers: writeTable(Object.fromEntries(properties)),
    },
  };
}

function short(text: string, what: string): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= LONGEST_NAME_BYTES) return text;
  throw new Problem({
    code: "field-too-long",
    problem: `The message's ${what} has ${bytes} bytes, and RabbitMQ takes ${LONGEST_NAME_BYTES}.`,
    mend: "Use a shorter value.",
  });
}
