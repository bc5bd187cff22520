import { z } from "zod";
import { probeOrigin } from "../../../clients/http/probe.ts";
import { type AlertMessage, plainTextOf } from "../message.ts";
import type { ChannelSettings } from "./channel.ts";
import { headers, httpChannel, jsonPost, url } from "./http.ts";

export const webhook = z
  .strictObject({
    type: z.literal("webhook").describe("Posts each notice as JSON."),
    url: url.describe("Where to post. It is treated as a secret."),
    headers,
  })
  .transform(
    ({ type, url, headers }): ChannelSettings => ({
      type,
      probe: (_clock, signal) => probeOrigin(url.origin, signal),
      open: (clock) =>
        httpChannel(clock, (message) => jsonPost(url, { ...headers, "idempotency-key": message.id }, bodyOf(message))),
    }),
  );

/** `text` stands alone, for a receiver that shows nothing else. */
function bodyOf(message: AlertMessage) {
  const { id, state, title, link, alert } = message;
  return { id, state, title, text: `${title}\n\n${plainTextOf(message)}`, link, alert };
}
