import { createHmac } from "node:crypto";
import { z } from "zod";
import type { EntraSettings } from "../../../clients/entra/settings.ts";
import type { Subscriptions } from "../../../clients/rest/subscriptions.ts";
import { Doorbell } from "../../../core/doorbell.ts";
import { Problem } from "../../../core/problem.ts";
import type { Source, SourceContext } from "../../../core/source.ts";
import type { Watch } from "../../../core/watch.ts";
import type { Following } from "../changes/follow.ts";
import { Health } from "../health.ts";
import { type NoticeHint, noticeHook } from "./hook.ts";
import { Keeper } from "./keeper.ts";

/** The keys of every source that subscribes. */
export const noticeKeys = {
  notices: z
    .boolean()
    .default(true)
    .describe("Whether it subscribes to notices, given a publicUrl. With false, its subscription is removed."),
};

export interface NoticeSettings {
  auth: EntraSettings;
  notices: boolean;
}

/** A source's own part in one turn. */
export interface Connection {
  subscriptions: Subscriptions;
  /** Reads until the turn is over, as `followFeed` and `keepReading` do. The bell rings on a notice and after a gap. */
  follow(following: Following & { bell: Doorbell }): Promise<void>;
}

/** The hook and the watch of a source that reads its changes by a timer, and sooner when a notice comes. */
export function subscribed(
  { auth, notices }: NoticeSettings,
  context: SourceContext,
  connect: (signal: AbortSignal) => Connection,
): Pick<Source, "hook" | "watch"> {
  const { name, hookUrl, clock } = context;
  const address = notices && hookUrl ? { notificationUrl: hookUrl, clientState: clientStateOf(auth, name) } : undefined;

  async function takeTurn(watch: Watch): Promise<void> {
    const { subscriptions, follow } = connect(watch.signal);
    const health = await Health.begin(context, watch);
    const bell = new Doorbell();
    const keeper = new Keeper({ subscriptions, address, watch, health, clock, onGapClosed: () => bell.ring() });
    watch.onHint((hint) => {
      health.noticedAt = clock.now();
      if (hint === ("lifecycle" satisfies NoticeHint)) keeper.doubt();
      bell.ring();
    });
    watch.spawn(keeper.run());
    await follow({ watch, health, clock, bell });
  }
  return { hook: address && noticeHook(address.clientState, context), watch: takeTurn };
}

/** Derived from the app's credential, so that every node knows it and nobody has to keep another secret. */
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
