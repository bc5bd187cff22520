// What the channels and the heartbeat that call a URL have in common.
import { z } from "zod";
import { HttpClient, type HttpRequest } from "../../../clients/http/client.ts";
import { headerOf } from "../../../clients/http/exchange.ts";
import { readRetryAfter } from "../../../clients/http/retry-after.ts";
import { type HttpUrl, readUrl } from "../../../clients/http/url.ts";
import type { Clock } from "../../../core/clock.ts";
import { Problem } from "../../../core/problem.ts";
import type { AlertMessage } from "../message.ts";
import { type AlertChannel, type ChannelResult, SEND_TIMEOUT_MS } from "./channel.ts";

const OWN_HEADERS = /^(?:host|connection|keep-alive|upgrade|expect|transfer-encoding|content-.*|idempotency-key)$/i;

export const url = z.string().transform((text, context) => {
  try {
    return readUrl(text);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    context.issues.push({ code: "custom", message: error.message, input: undefined });
    return z.NEVER;
  }
});

export const headers = z
  .record(
    z
      .string()
      .regex(/^[\w-]+$/, "This is not a header's name. Write letters, digits and dashes.")
      .refine((name) => !OWN_HEADERS.test(name), "Onceflow sets this header itself. Remove it."),
    z.string().regex(/^[ -~]*$/, "A header cannot carry a line break or a character outside ASCII. Remove it."),
  )
  .default({})
  .describe("More headers to send, such as Authorization.");

export function jsonPost(url: HttpUrl, headers: Record<string, string>, content: object): HttpRequest {
  const body = Buffer.from(JSON.stringify(content));
  return { ...url, method: "POST", headers: { ...headers, "content-type": "application/json" }, body };
}

/** Of a reply it tells only the status, since a body may repeat the URL. */
export async function sendRequest(client: HttpClient, clock: Clock, request: HttpRequest): Promise<ChannelResult> {
  const result = await client.send(request, SEND_TIMEOUT_MS);
  if (result.kind !== "reply") return { delivered: false, error: `The call failed, because ${result.cause}.` };
  if (result.status < 300) return { delivered: true, error: null };
  return {
    delivered: false,
    error: `The receiver answered ${result.status}${result.status < 400 ? ", and redirects are not followed" : ""}.`,
    retryAfterMs: readRetryAfter(headerOf(result, "retry-after") ?? "", clock.now()),
  };
}

export function httpChannel(clock: Clock, requestOf: (message: AlertMessage) => HttpRequest): AlertChannel {
  const client = new HttpClient(clock);
  return { send: (message) => sendRequest(client, clock, requestOf(message)), close: () => client.close() };
}
