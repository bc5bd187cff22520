import type { Trigger } from "../../core/event.ts";
import type { Payload } from "../../core/payload.ts";
import type { HookRequest } from "../../core/source.ts";
import type { CredentialLocation } from "./auth/auth.ts";

export const CREDENTIAL_NAME =
  /authorization|cookie|signature|hmac|token|jwt|secret|password|(?:api|access|sas|functions|subscription)[-_]?key/i;

const CREDENTIAL_QUERIES = ["sig", "code"];

const HOP_BY_HOP_HEADERS = [
  "connection",
  "content-length",
  "expect",
  "keep-alive",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];

/** These can repeat the URL, and with it a token in its query. */
const URL_HEADERS = [
  "referer",
  "x-envoy-original-path",
  "x-forwarded-uri",
  "x-original-uri",
  "x-original-url",
  "x-waws-unencoded-url",
];

/** Makes the function that leaves of a request only what may be stored, shown and forwarded. */
export function scrubber(carrier: CredentialLocation = {}): (request: HookRequest, payload: Payload) => Trigger {
  const headers = new Set([...HOP_BY_HOP_HEADERS, ...URL_HEADERS, carrier.header]);
  const queries = new Set([...CREDENTIAL_QUERIES, carrier.query?.toLowerCase()]);
  return (request, payload) => ({
    payload,
    headers: without(request.headers, headers),
    queries: without(request.queries, queries),
  });
}

function without(values: Record<string, string>, names: Set<string | undefined>): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name in values) {
    if (!names.has(name.toLowerCase()) && !CREDENTIAL_NAME.test(name)) kept[name] = values[name] as string;
  }
  return kept;
}
