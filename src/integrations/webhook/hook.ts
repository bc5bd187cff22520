import type { IncomingEvent, Receipt, Trigger } from "../../core/event.ts";
import { SLOW_TO_DECODE_BYTES } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import type { Hook, HookReply, HookRequest, LateReply, SourceContext } from "../../core/source.ts";
import { AllowList } from "./allow-list.ts";
import { createAuth } from "./auth/index.ts";
import { eventReader } from "./events.ts";
import type { Format } from "./format.ts";
import { answerOptions, answerValidation } from "./handshakes.ts";
import { decodeAhead, readPayload } from "./read-payload.ts";
import { scrubber } from "./scrub.ts";
import type { WebhookSettings } from "./settings.ts";

export function createHook(settings: WebhookSettings, context: SourceContext, format?: Format): Hook {
  const allowList = settings.allow && new AllowList(settings.allow);
  const auth = createAuth(settings.auth);
  const scrub = scrubber(auth.location);
  const readEvents = format?.read ?? eventReader(settings, context.clock);

  async function handle(request: HookRequest): Promise<HookReply | LateReply> {
    allowList?.admit(request.address);
    // This handshake comes unsigned. It gives consent to send, and each delivery must still authenticate.
    if (request.method === "OPTIONS") return answerOptions(request.headers, settings.handshake);
    if (request.method !== "POST") throw wrongMethod(request.method);
    refuseCompression(request);
    const verifying = auth.verify(request, context.clock.now());
    if (verifying) await verifying;

    // A batch is decoded anew, together with the text of each item.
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
  format: Format,
  trigger: Trigger,
  request: HookRequest,
  context: SourceContext,
): Promise<Receipt[]> {
  try {
    return await context.accept(withSender(request, await format.receive(trigger)));
  } catch (error) {
    throw error instanceof Problem ? format.refusal(error) : error;
  }
}

function acknowledge([receipt]: Receipt[]): HookReply {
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
