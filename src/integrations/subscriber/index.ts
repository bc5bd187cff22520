import { z } from "zod";
import { originPattern } from "../../clients/http/origins.ts";
import { linkFor } from "../../core/download.ts";
import { oneOrMore } from "../../core/settings.ts";
import type { TargetType } from "../../core/target.ts";
import { SubscriberTarget } from "./target.ts";

const settings = z.strictObject({
  type: z.literal("subscriber").describe("Starts the flow that has subscribed with the connector's trigger."),
  allowOrigins: oneOrMore(originPattern).describe("Where a subscriber's URL may lead. A host may start with *."),
  idempotent: z.boolean().default(false).describe("Whether to repeat a call that may have taken effect."),
  callback: z.boolean().default(false).describe("Whether the job waits for the flow to report how it ended."),
  linkFor,
});

export const subscriber: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new SubscriberTarget(settings, context),
};
