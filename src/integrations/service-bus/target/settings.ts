import { z } from "zod";
import { keyExpression } from "../../../wdl/expressions/settings.ts";
import { brokerTargetKeys } from "../../shared/brokers/target/settings.ts";
import { checkEntity, entityKeys } from "../client/settings.ts";

export const settings = z
  .strictObject({
    type: z.literal("service-bus").describe("Sends each job as a message to a queue or topic of Azure Service Bus."),
    ...entityKeys,
    sessionId: keyExpression.optional().describe("The message's session. An entity with sessions needs it."),
    subject: keyExpression.optional().describe("The message's subject, which the portal calls its label."),
    ...brokerTargetKeys("1MB"),
  })
  .superRefine(checkEntity);

export type BusTargetSettings = z.output<typeof settings>;
