import { z } from "zod";
import { brokerSourceKeys } from "../../shared/brokers/source/settings.ts";
import { checkEntity, entityKeys } from "../client/settings.ts";

export const settings = z
  .strictObject({
    type: z.literal("service-bus").describe("Makes an event of each message in a queue of Azure Service Bus."),
    ...entityKeys,
    subscription: z
      .string()
      .regex(/^[a-z\d](?:[\w.-]{0,48}\w)?$/i, "This is not a subscription's name. Write the name alone.")
      .optional()
      .describe("With topic: the subscription to read. It must exist."),
    sessions: z.boolean().default(false).describe("Whether the queue or subscription has sessions enabled."),
    sessionsAtOnce: z.int().min(1).max(100).default(16).describe("With sessions: how many are read at a time."),
    deadLetters: z
      .enum(["leave", "also", "only"], "This is not a choice for the dead-letter queue. Write leave, also or only.")
      .default("leave")
      .describe("Whether to move the messages of its dead-letter queue to the dead-letter desk."),
    prefetch: z.int().min(1).max(1_000).default(100).describe("The most messages that one read locks."),
    ...brokerSourceKeys,
  })
  .superRefine((settings, context) => {
    checkEntity(settings, context);
    if (Boolean(settings.topic) !== Boolean(settings.subscription)) {
      context.addIssue("A topic is read through a subscription. Set both topic and subscription, or queue alone.");
    }
  });

export type BusSourceSettings = z.output<typeof settings>;
