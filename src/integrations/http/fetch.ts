import { z } from "zod";
import { headerOf } from "../../clients/http/exchange.ts";
import type { Clock } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import { Payload } from "../../core/payload.ts";
import { size } from "../../core/settings.ts";
import type { Delivery, Fetcher } from "../../core/target.ts";
import { type Call, CallBuilder, explain } from "./call.ts";
import { callKeys, checkCall } from "./call-settings.ts";
import { classifyFetch, NOT_FOUND_MEANINGS } from "./classify-fetch.ts";
import { outcomeOf } from "./reply.ts";
import { Sender } from "./sender.ts";

export const fetchSettings = z
  .strictObject({
    ...callKeys("GET"),
    notFound: z
      .enum(NOT_FOUND_MEANINGS)
      .default("not-yet")
      .describe("What a 404 means: try again, complete the job with no call, or dead-letter it."),
    maxSize: size.prefault("5MB").describe("The largest record."),
  })
  .superRefine(checkCall)
  .refine(({ method }) => method === "GET" || method === "POST", {
    path: ["method"],
    error: "A fetch only reads, and is made again on each attempt. Use GET, or POST for a query.",
  });

export function createFetcher(settings: z.output<typeof fetchSettings>, clock: Clock): Fetcher {
  const calls = new CallBuilder(settings, clock);
  const sender = new Sender(settings.auth, clock);

  async function read(delivery: Delivery): Promise<Payload | Outcome> {
    if (delivery.trigger.file) return notMade("The event is a file, which is delivered from its copy. Remove fetch.");
    let call: Call;
    try {
      call = calls.build(delivery);
    } catch (error) {
      return notMade(explain(error));
    }

    const request = { ...call.request, maxReplyBytes: settings.maxSize };
    const reply = await sender.send({ ...call, request }, delivery.timeoutMs);
    if (reply.kind !== "reply") {
      return { kind: "transient", detail: `The fetch failed, because ${reply.cause}. The target was not called.` };
    }

    const record = new Payload(reply.body, headerOf(reply, "content-type") ?? null);
    const verdict = classifyFetch(reply, record, { ...settings, path: request.path });
    if (!verdict) return record;
    // The status and the run are the fetch's own, and must not pass for the target's. A success's body is the record.
    const { kind, detail, excerpt, retryAfterMs } = outcomeOf(verdict, reply, clock.now());
    return { kind, detail, retryAfterMs, excerpt: reply.status >= 400 ? excerpt : undefined };
  }

  return { read, close: () => sender.close() };
}

function notMade(why: string): Outcome {
  return { kind: "invalid", detail: `The fetch could not be made. ${why}` };
}
