// The zod schemas that only commands use. They have a file of their own, so that zod is loaded only by a command that
// needs it.
import { z } from "zod";

export const NOT_AN_ADDRESS = "This is not an address. Write one such as https://onceflow.example.com.";

/** Where the custom connector reaches the service. An IPv6 host is refused, since Swagger 2.0 cannot express one. */
export const connectorAddress = z
  .string(NOT_AN_ADDRESS)
  .refine((text) => /^https?:\/\/[^\s?#@[\]{}]+$/i.test(text) && URL.canParse(text), NOT_AN_ADDRESS)
  .transform((text) => new URL(text));

export const receipt = z.object({ eventId: z.string(), correlationId: z.string(), duplicate: z.boolean() });

/** What a webhook source answers: one receipt, or one for each event of a batch. */
export const hookReply = z.union([receipt, z.object({ items: z.array(receipt) })]);
