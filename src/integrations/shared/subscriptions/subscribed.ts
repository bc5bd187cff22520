// Microsoft 365 sources that subscribe to notices of change. A notice only wakes a read, and events are made from what
// that read finds. So a notice that is lost, late or repeated does no harm.
import { createHmac } from "node:crypto";
import { z } from "zod";
import type { EntraSettings } from "../../../clients/entra/settings.ts";
import type { SubscriptionApi } from "../../../clients/rest/subscriptions.ts";
import { WakeSignal } from "../../../core/clock.ts";
import type { ProbeResult } from "../../../core/probe.ts";
import { Problem } from "../../../core/problem.ts";
import { writeDuration } from "../../../core/settings.ts";
import type { Hook, HookReply, HookRequest, Source, SourceContext } from "../../../core/source.ts";
import type { Watch } from "../../../core/watch.ts";
import { isSameSecret } from "../../webhook/auth/auth.ts";
import type { ReadLoopContext } from "../changes/follow.ts";
import { SourceHealth } from "../health.ts";
import { SubscriptionManager } from "./manager.ts";

const MAX_BODY_BYTES = 2 ** 20;
const MAX_NOTICES = 1_000;

/** The keys that every source which subscribes has in its settings. */
export const noticeKeys = {
  notices: z
    .boolean()
    .default(true)
    .describe("Whether it subscribes to notices, given a publicUrl. With false, its subscription is removed."),
};

const noticeBatch = z.object({
  value: z
    .array(z.object({ clientState: z.string().nullish(), lifecycleEvent: z.string().nullish() }))
    .min(1)
    .max(MAX_NOTICES),
});

/** `lifecycle` says that something is wrong with the subscription itself. */
type NoticeHint = "change" | "lifecycle";

/** What a source provides for one turn. */
interface SubscribedTurn {
  subscriptions: SubscriptionApi;
  /** Reads until the turn is over, as `followFeed` does. The bell rings when a notice comes or may have been lost. */
  follow(loop: ReadLoopContext & { bell: WakeSignal }): Promise<void>;
}

/** The hook and the watch of a source that reads its changes on a timer, and sooner when a notice comes. */
export function subscribingSource(
  { auth, notices }: { auth: EntraSettings; notices: boolean },
  context: SourceContext,
  connect: (signal: AbortSignal) => SubscribedTurn,
): Pick<Source, "hook" | "watch"> {
  const { name, hookUrl, clock } = context;
  const endpoint =
    notices && hookUrl ? { notificationUrl: hookUrl, clientState: clientStateOf(auth, name) } : undefined;

  async function takeTurn(watch: Watch): Promise<void> {
    const { subscriptions, follow } = connect(watch.signal);
    const health = await SourceHealth.begin(context, watch);
    const bell = new WakeSignal();
    const manager = new SubscriptionManager({
      subscriptions,
      endpoint,
      watch,
      health,
      clock,
      onResumed: () => bell.wake(),
    });
    watch.onHint((hint) => {
      health.noticedAt = clock.now();
      if (hint === ("lifecycle" satisfies NoticeHint)) manager.renewNow();
      bell.wake();
    });
    watch.spawn(manager.run());
    await follow({ watch, health, clock, bell });
  }

  return { hook: endpoint && noticeHook(endpoint.clientState, context), watch: takeTurn };
}

/** What `doctor` can say about a source's notices without subscribing. */
export function probeNotices(
  { notices, every }: { notices: boolean; every: number },
  { hookUrl }: SourceContext,
): ProbeResult {
  const timed = `it reads every ${writeDuration(every)}`;
  if (!notices) return { status: "ok", text: `Notices are switched off, so ${timed}.` };
  if (!hookUrl) return { status: "ok", text: `Without a publicUrl it gets no notices, so ${timed}.` };
  if (!/^https:/i.test(hookUrl)) {
    const text = `Microsoft sends notices to https alone, so ${timed}. Change publicUrl, or set notices to false.`;
    return { status: "warning", text };
  }
  return { status: "untried", text: `Only subscribing can show whether Microsoft reaches ${hookUrl}.` };
}

/** The secret that each notice must carry. It is derived from the app's credential, so every node can work it out. */
function clientStateOf({ credential }: EntraSettings, source: string): string {
  if (credential === undefined) {
    throw new Problem({
      code: "invalid-configuration",
      problem: `The source "${source}" cannot take notices: a managed identity has no secret to check them with.`,
      mend: "Set notices: false, so that it reads by its timer alone, or sign in with a secret or a certificate.",
    });
  }
  const key = typeof credential === "string" ? credential : credential.key.export({ type: "pkcs8", format: "der" });
  return createHmac("sha256", key).update(`onceflow clientState ${source}`).digest("base64url");
}

function noticeHook(clientState: string, context: SourceContext): Hook {
  async function handle({ method, queries, body }: HookRequest): Promise<HookReply> {
    // The handshake at a new subscription. Graph and SharePoint spell the parameter differently.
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
  // A notice never becomes an event, so a sample that is tried on this source is read as an item.
  return { maxBodyBytes: MAX_BODY_BYTES, handle, read: (sample) => [{ ...sample, fields: {} }] };
}

function readNotices(body: Buffer): z.output<typeof noticeBatch>["value"] {
  try {
    return noticeBatch.parse(JSON.parse(new TextDecoder().decode(body))).value;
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
