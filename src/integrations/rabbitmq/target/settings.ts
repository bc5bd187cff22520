import { z } from "zod";
import { template } from "../../../wdl/expressions/settings.ts";
import { brokerTargetKeys } from "../../shared/brokers/target/settings.ts";
import { amqpName, checkConnection, connectionKeys } from "../client/settings.ts";

/** The broker acts on these. Sent on, CC and BCC would let an event choose further queues. */
export const RESERVED_HEADER = /^(?:B?CC|x-death|x-(?:first|last)-death-\w+|x-delivery-count)$/;

export const settings = z
  .strictObject({
    type: z.literal("rabbitmq").describe("Publishes a message to RabbitMQ, and waits for its confirmation."),
    ...connectionKeys,
    queue: amqpName.optional().describe("The queue to send to. It must exist."),
    exchange: amqpName.optional().describe("The exchange to publish to, in place of a queue. It must exist."),
    routingKey: template.optional().describe("The routing key for the exchange. It may hold expressions."),
    ...brokerTargetKeys("16MB"),
  })
  .superRefine(checkConnection)
  .refine(({ queue, exchange }) => !queue !== !exchange, "A message has one destination. Set either queue or exchange.")
  .refine(({ queue, routingKey }) => !queue || !routingKey, {
    path: ["routingKey"],
    error: "A queue takes no routing key. Remove it, or set exchange in place of queue.",
  })
  .refine(({ properties }) => !Object.keys(properties).some((name) => RESERVED_HEADER.test(name)), {
    path: ["properties"],
    error: "CC, BCC and the headers that count deliveries and deaths are the broker's own. Remove them.",
  });

export type RabbitMqTargetSettings = z.output<typeof settings>;
