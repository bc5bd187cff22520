import { z } from "zod";
import { size } from "../../../../core/settings.ts";

export const MAX_EVENT_BYTES = 128 * 2 ** 20;

/** The settings that all sources which read from a broker have. */
export const brokerSourceKeys = {
  maxSize: size
    .pipe(z.number().max(MAX_EVENT_BYTES, "This is more than an event can hold. Make it 128MB or less."))
    .prefault("16MB")
    .describe("The largest body to deliver unasked. A larger message is parked as a dead letter."),
};

export type BrokerSourceSettings = z.output<z.ZodObject<typeof brokerSourceKeys>>;
