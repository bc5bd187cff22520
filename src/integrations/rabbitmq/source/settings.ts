import { z } from "zod";
import { oneOrMore } from "../../../core/settings.ts";
import { brokerSourceKeys } from "../../shared/brokers/source/settings.ts";
import { amqpName, checkConnection, connectionKeys, shortText } from "../client/settings.ts";

export const settings = z
  .strictObject({
    type: z.literal("rabbitmq").describe("Takes the messages of a RabbitMQ queue."),
    ...connectionKeys,
    queue: amqpName.describe("The queue. It must exist, unless subscribe is set."),
    subscribe: z
      .strictObject({
        exchange: amqpName.describe("The exchange. It must exist."),
        bindings: oneOrMore(shortText).prefault("#").describe("The binding keys, such as invoice.*."),
      })
      .optional()
      .describe("Binds the queue to an exchange, and creates the queue if there is none."),
    prefetch: z.int().min(1).max(5_000).default(100).describe("The most messages held while they wait for a commit."),
    ...brokerSourceKeys,
  })
  .superRefine(checkConnection);

export type RabbitMqSourceSettings = z.output<typeof settings>;
