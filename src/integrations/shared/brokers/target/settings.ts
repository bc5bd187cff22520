import { z } from "zod";
import { size } from "../../../../core/settings.ts";
import { jsonTemplate, keyExpression } from "../../../../wdl/expressions/settings.ts";

/** The settings that all targets which send to a broker have. `maxSize` is what that broker takes by default. */
export function brokerTargetKeys(maxSize: string) {
  return {
    body: jsonTemplate.optional().describe("What to send in place of the event's bytes. It may hold expressions."),
    messageId: keyExpression.optional().describe("The message's id. By default, the job's idempotency key."),
    properties: z
      .record(z.string().min(1), jsonTemplate)
      .default({})
      .describe("Properties to set. A value may hold expressions, and null leaves the property out."),
    forwardProperties: z.boolean().default(true).describe("Whether to send on the properties of a broker's message."),
    maxSize: size.prefault(maxSize).describe("The largest body or file to send."),
    idempotent: z
      .boolean()
      .default(false)
      .describe("Whether to send again what the broker may have taken. Every repeat has the same message id."),
  };
}

export type BrokerTargetSettings = z.output<z.ZodObject<ReturnType<typeof brokerTargetKeys>>>;
