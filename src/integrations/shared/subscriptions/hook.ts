// A notice is only a hint: events are made of what is then read, so one that is lost, late or repeated does no harm.
import { z } from "zod";
import { Problem } from "../../../core/problem.ts";
import type { Hook, HookReply, HookRequest, SourceContext } from "../../../core/source.ts";
import { isSameSecret } from "../../webhook/auth/auth.ts";

const MAX_BODY_BYTES = 2 ** 20;
const MAX_NOTICES = 1_000;

/** `lifecycle` says that something is amiss with the subscription itself. */
export type NoticeHint = "change" | "lifecycle";

const envelope = z.object({
  value: z
    .array(z.object({ clientState: z.string().nullish(), lifecycleEvent: z.string().nullish() }))
    .min(1)
    .max(MAX_NOTICES),
});

export function noticeHook(clientState: string, context: SourceContext): Hook {
  async function handle({ method, queries, body }: HookRequest): Promise<HookReply> {
    // Graph spells it one way, and SharePoint the other.
    const token = queries.validationToken ?? queries.validationtoken;
    if (token !== undefined) return { status: 200, headers: { "x-content-type-options": "nosniff" }, body: token };
    if (method !== "POST") throw wrongMethod();

    const notices = readNotices(body);
    const ours = notices.filter((notice) => isSameSecret(notice.clientState ?? "", clientState));
    if (ours.length === 0) throw foreignNotice();
    if (ours.length < notices.length) {
      context.log.warn({ source: context.name, count: notices.length - ours.length }, "foreign notices ignored");
    }
    const hints = ours.map(({ lifecycleEvent }): NoticeHint => (lifecycleEvent ? "lifecycle" : "change"));
    for (const hint of new Set(hints)) await context.hint(hint);
    return { status: 202 };
  }
  // No notice is an event, so a sample stands for an item, as it does for a source without a hook.
  return { maxBodyBytes: MAX_BODY_BYTES, handle, read: (sample) => [{ ...sample, fields: {} }] };
}

function readNotices(body: Buffer): z.output<typeof envelope>["value"] {
  try {
    return envelope.parse(JSON.parse(new TextDecoder().decode(body))).value;
  } catch {
    throw new Problem({
      code: "invalid-notice",
      status: 400,
      problem: `The body is not JSON with 1 to ${MAX_NOTICES} notices under value.`,
      mend: "This address is for Microsoft 365's notices alone. Send events to a webhook source.",
    });
  }
}

function foreignNotice(): Problem {
  return new Problem({
    code: "foreign-notice",
    status: 403,
    problem: "No notice in this request has the clientState of the source's subscription.",
    mend: "Remove the subscription that sent it: the source makes its own.",
  });
}

function wrongMethod(): Problem {
  return new Problem({
    code: "method-not-allowed",
    status: 405,
    headers: { allow: "POST" },
    problem: "This source takes notices by POST alone.",
    mend: "Send them by POST.",
  });
}
