// Checks, for `doctor`, that a server can be reached, without causing an effect.

import { once } from "node:events";
import { connect, isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";
import type { Clock } from "../../core/clock.ts";
import type { ProbeResult } from "../../core/probe.ts";
import { HttpClient } from "./client.ts";
import { type HttpResult, networkErrorCause } from "./result.ts";
import type { HttpUrl } from "./url.ts";

const REQUEST_TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 2 ** 20;

const FIXES: [cause: RegExp, fix: string][] = [
  [/resolved/, "Correct the host's name, or this machine's DNS."],
  [/ALTNAME/, "Use a name that its certificate is for."],
  [/certificate/, "Renew it, or name its authority's file in NODE_EXTRA_CA_CERTS."],
  [/TLS/, "Check that this port speaks https."],
];

/** Opens a connection, with a TLS handshake for https, and closes it. No request is sent. */
export async function probeOrigin(origin: string, signal: AbortSignal): Promise<ProbeResult> {
  const { protocol, hostname, port } = new URL(origin);
  const host = hostname.replace(/^\[|\]$/g, "");
  const isSecure = protocol === "https:";
  const socket = isSecure
    ? connectSecurely({ host, port: Number(port || 443), ...(!isIP(host) && { servername: host }) })
    : connect({ host, port: Number(port || 80) });
  try {
    await once(socket, isSecure ? "secureConnect" : "connect", { signal });
    return { status: "ok", text: `${origin} takes connections${isSecure ? ", and its certificate is trusted" : ""}.` };
  } catch (error) {
    signal.throwIfAborted();
    const cause = networkErrorCause(error);
    const [, fix = "Check the URL, the firewall, and that the server is running."] =
      FIXES.find(([pattern]) => pattern.test(cause)) ?? [];
    return { status: "failed", text: `${origin} cannot be reached, because ${cause}. ${fix}` };
  } finally {
    socket.destroy();
  }
}

/** Use this only for a URL that is known to have no effect: even a GET can start a flow. */
export function getOnce(url: HttpUrl, clock: Clock, signal: AbortSignal): Promise<HttpResult> {
  const request = { ...url, method: "GET", headers: { "user-agent": "onceflow" }, body: null };
  return withProbeClient(clock, signal, (client, timeoutMs) =>
    client.send({ ...request, maxReplyBytes: MAX_REPLY_BYTES }, timeoutMs),
  );
}

/** Calls `use` with a client that is closed when `use` ends, or once `signal` is aborted. */
export async function withProbeClient<Result>(
  clock: Clock,
  signal: AbortSignal,
  use: (client: HttpClient, timeoutMs: number) => Promise<Result>,
): Promise<Result> {
  const client = new HttpClient(clock);
  const close = () => client.close();
  signal.addEventListener("abort", close);
  try {
    return await use(client, REQUEST_TIMEOUT_MS);
  } finally {
    signal.removeEventListener("abort", close);
    await close();
  }
}
