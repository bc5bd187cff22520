// Handles a request to /hooks/<name>: authenticates it, makes its events, and answers once they are stored.

import { z } from "zod";
import { AddressRanges } from "../../clients/http/addresses.ts";
import { getOnce } from "../../clients/http/probe.ts";
import { jsonOf } from "../../clients/http/result.ts";
import type { Clock } from "../../core/clock.ts";
import type { EventReceipt, IncomingEvent, Trigger } from "../../core/event.ts";
import { SLOW_TO_DECODE_BYTES } from "../../core/payload.ts";
import { type ProbeResult, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { Hook, HookReply, HookRequest, LateReply, Source, SourceContext } from "../../core/source.ts";
import { createAuth } from "./auth/methods.ts";
import type { WebhookAuthSettings } from "./auth/settings.ts";
import { eventReader } from "./events.ts";
import { answerOptions, answerValidation } from "./handshakes.ts";
import { createScrubber, decodeAhead, readPayload } from "./request.ts";
import type { WebhookSettings } from "./settings.ts";

const keySet = z.object({ keys: z.array(z.object({ kty: z.string() })).min(1) });

/**
 * What the source's `format` setting chooses: a converter for a sender, such as Dataverse, whose bodies are not usable
 * as events.
 */
export interface WebhookFormat {
  /** The request's own event, followed by any others to store with it. It may call the sender's API for more data. */
  receive(trigger: Trigger): Promise<IncomingEvent[]>;
  /** The event that can be made from the request alone, without calling the sender's API. */
  read(sample: Trigger): IncomingEvent;
  /** Changes the status of a refusal where this sender needs another one in order to retry. */
  refusal(problem: Problem): Problem;
  /** What the source does in the background, besides taking requests. */
  background: Pick<Source, "watch" | "probe" | "concerns">;
}

export function createHook(settings: WebhookSettings, context: SourceContext, format?: WebhookFormat): Hook {
  const allowed = settings.allow && new AddressRanges(settings.allow);
  const auth = createAuth(settings.auth);
  const scrub = createScrubber(auth.location);
  const readEvents = format?.read ?? eventReader(settings, context.clock);

  async function handle(request: HookRequest): Promise<HookReply | LateReply> {
    if (allowed && !allowed.has(request.address)) throw addressNotAllowed(request.address);
    // The CloudEvents handshake comes unsigned. It only gives consent to send: each delivery must still authenticate.
    if (request.method === "OPTIONS") return answerOptions(request.headers, settings.handshake);
    if (request.method !== "POST") throw wrongMethod(request.method);
    refuseCompression(request);
    const verifying = auth.verify(request, context.clock.now());
    if (verifying) await verifying;

    // Decode a large body in slices now, so that it does not block the event loop below. With `splitOn` that would be
    // wasted, since a batch is decoded again to find each item's text.
    if (request.body.length >= SLOW_TO_DECODE_BYTES && !settings.splitOn) await decodeAhead(request);
    const trigger = scrub(request, readPayload(request));
    if (format) return acknowledge(await acceptFormatted(format, trigger, request, context));
    const validation = answerValidation(trigger, settings);
    if (validation) return validation;

    const events = withSender(request, readEvents(trigger));
    if (settings.reply) {
      if (Array.isArray(events)) throw batchNotSupported();
      return context.ask(events, { route: settings.reply.route, withinMs: settings.reply.within });
    }
    if (Array.isArray(events)) return { status: 202, body: { items: await context.accept(events) } };
    return acknowledge(await context.accept([events]));
  }

  return { maxBodyBytes: settings.maxSize, handle, read: (sample) => [readEvents(sample)].flat() };
}

function withSender<Events extends IncomingEvent | IncomingEvent[]>({ address }: HookRequest, events: Events): Events {
  for (const event of Array.isArray(events) ? events : [events]) event.sender = address;
  return events;
}

async function acceptFormatted(
  format: WebhookFormat,
  trigger: Trigger,
  request: HookRequest,
  context: SourceContext,
): Promise<EventReceipt[]> {
  try {
    return await context.accept(withSender(request, await format.receive(trigger)));
  } catch (error) {
    throw error instanceof Problem ? format.refusal(error) : error;
  }
}

function acknowledge([receipt]: EventReceipt[]): HookReply {
  if (!receipt) throw new Error("An accepted event has no receipt.");
  return { status: 202, headers: { "x-correlation-id": receipt.correlationId }, body: receipt };
}

function batchNotSupported(): Problem {
  return new Problem({
    code: "batch-not-supported",
    status: 422,
    problem: "This source answers with a target's reply, so it takes no batch. Nothing was stored.",
    mend: "Send each event in a request of its own.",
  });
}

function wrongMethod(method: string): Problem {
  return new Problem({
    code: "method-not-allowed",
    status: 405,
    headers: { allow: "POST, OPTIONS" },
    problem: `A webhook source does not take ${method}.`,
    mend: "Send events by POST.",
  });
}

function refuseCompression({ headers }: HookRequest): void {
  const encoding = headers["content-encoding"]?.toLowerCase();
  if (!encoding || encoding === "identity") return;
  throw new Problem({
    code: "unsupported-encoding",
    status: 415,
    problem: `The Content-Encoding "${encoding.slice(0, 40)}" is not supported.`,
    mend: "Send the body uncompressed.",
  });
}

function addressNotAllowed(address: string): Problem {
  return new Problem({
    code: "address-not-allowed",
    status: 403,
    problem: `This source takes no requests from ${address}.`,
    mend: "Add the address to the source's allow list if it is the sender's.",
  });
}

export async function probeHook(
  auth: WebhookAuthSettings,
  { name, hookUrl, clock }: SourceContext,
  signal: AbortSignal,
): Promise<ProbeResult[]> {
  const sender = untried(`Whether the sender posts to ${hookUrl ?? `/hooks/${name}`}, as auth expects it to.`);
  return auth.type === "jwt" ? [await probeKeySet(new URL(auth.keySet), clock, signal), sender] : [sender];
}

async function probeKeySet(url: URL, clock: Clock, signal: AbortSignal): Promise<ProbeResult> {
  const { origin, pathname, search } = url;
  const result = await getOnce({ origin, path: pathname + search }, clock, signal);
  if (result.kind === "reply" && result.status === 200 && keySet.safeParse(jsonOf(result)).success) {
    return { status: "ok", text: `${origin} gives the issuer's keys.` };
  }
  const cause = result.kind === "reply" ? `it answered ${result.status} with no keys` : result.cause;
  return {
    status: "failed",
    text: `${origin} gives no key set, because ${cause}. Set auth.keySet to the issuer's jwks_uri.`,
  };
}
