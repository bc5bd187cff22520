import type { HttpUrl } from "../../clients/http/url.ts";
import { classifyCall, isFlowTrigger } from "../../core/call-end.ts";
import type { Pong } from "../../core/target.ts";
import { NO_SECRETS } from "./secrets.ts";
import type { Sender } from "./sender.ts";

const PING_PAGE = "onceflow-probe";

/**
 * Asks whether anything answers behind a URL, with a request that cannot start its work. No method is safe on the URL
 * itself: a flow's trigger and many a server run for any. So this is an OPTIONS for a page that does not exist, with no
 * query, credential, key or body.
 */
export async function ping(sender: Sender, { origin, path }: HttpUrl, timeoutMs: number): Promise<Pong> {
  const request = { origin, path: siblingPath(path), method: "OPTIONS", headers: { "user-agent": "onceflow" } };
  const end = await sender.send(
    { request: { ...request, body: null }, secrets: NO_SECRETS, takesToken: false },
    timeoutMs,
  );
  if (end.kind !== "reply") return { answer: end.kind, isDown: true };

  const { status } = end;
  const { kind, trouble } = classifyCall({ kind: "reply", status });
  // A server that is well may still refuse a request without credential, or fail on one without body.
  const isDown = kind === "unknown" ? status !== 500 : trouble === "unreachable" || trouble === "throttled";
  return { answer: String(status), isDown };
}

/** A gateway routes by the start of a path, so a page beside the target's tells more than one at the root. */
function siblingPath(path: string): string {
  // What follows a trigger's path may be its own relative path.
  if (isFlowTrigger(path)) return `/${PING_PAGE}`;
  return path.replace(/\?.*/, "").replace(/\/[^/]*\/*$/, `/${PING_PAGE}`);
}
