import { z } from "zod";
import { jsonOf } from "../../clients/http/exchange.ts";
import { getOnce } from "../../clients/http/probe.ts";
import type { Clock } from "../../core/clock.ts";
import { type ProbeResult, untried } from "../../core/probe.ts";
import type { SourceContext } from "../../core/source.ts";
import type { AuthSettings } from "./auth/settings.ts";

const keySet = z.object({ keys: z.array(z.object({ kty: z.string() })).min(1) });

export async function probeHook(
  auth: AuthSettings,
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
