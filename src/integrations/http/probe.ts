import { probeToken } from "../../clients/entra/probe.ts";
import { probeOrigin } from "../../clients/http/probe.ts";
import type { Clock } from "../../core/clock.ts";
import { type ProbeResult, untried } from "../../core/probe.ts";
import type { CallSettings } from "./call-settings.ts";

const FLOW_HOST = /\.(?:logic\.azure|api\.powerplatform)\.com$/;

/** Sends the URL no request, since any method may start a flow. */
export async function probeCall(settings: CallSettings, clock: Clock, signal: AbortSignal): Promise<ProbeResult[]> {
  const { url, allowOrigins, auth } = settings;
  const origins = new Set([url.origin ?? [], allowOrigins].flat());
  const tried = await Promise.all([
    ...Array.from(origins, (origin) => probeOrigin(origin, signal)),
    ...(auth ? [probeToken(auth, clock, signal)] : []),
  ]);
  return [
    ...tried,
    ...aboutCredential(settings),
    untried("Whether the path and the credential are accepted. A request could start a flow."),
  ];
}

export function aboutCredential({ url, auth, headers }: CallSettings): ProbeResult[] {
  const hasCredential = auth || headers.has("authorization") || url.parameterNames.includes("sig");
  if (hasCredential || !FLOW_HOST.test(url.origin ?? "")) return [];
  const text =
    "This is a flow's URL, with no signature and no auth. Set auth, or let anyone trigger the flow and copy its URL again.";
  return [{ status: "warning", text }];
}
