import { FILE_HEADER_PREFIX } from "../../clients/http/file-headers.ts";
import { isSendable, objectionToName } from "../../clients/http/header-rules.ts";
import { percentEncode } from "../../clients/http/url.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery } from "../../core/target.ts";

export const CALLBACK_HEADER = "x-onceflow-callback-url";

const UNSAFE_IN_ID = /[^ -~]+|^ | $/g;
const ESCAPE_START = /%(?=[\da-f]{2})/gi;

const ID_HEADERS = new Set(["idempotency-key", "x-correlation-id", "x-ms-client-tracking-id"]);

/** The headers that every call starts with. An id can be any text, and is encoded as far as a header needs. */
export function standardHeaders({ idempotencyKey, correlationId, traceparent }: Delivery): Record<string, string> {
  const trackingId = correlationId.replace(UNSAFE_IN_ID, percentEncode);
  const headers: Record<string, string> = {
    "user-agent": "onceflow",
    "idempotency-key": encodeKey(idempotencyKey),
    "x-correlation-id": trackingId,
    "x-ms-client-tracking-id": trackingId,
  };
  if (traceparent) headers.traceparent = traceparent;
  return headers;
}

export function encodeKey(idempotencyKey: string): string {
  // Without the first step, the keys é and %C3%A9 would look the same to the target.
  return idempotencyKey.replace(ESCAPE_START, "%25").replace(UNSAFE_IN_ID, percentEncode);
}

/** Why the configuration may not set a header of this lower-case name, if it may not. */
export function headerNameError(name: string): string | undefined {
  if (ID_HEADERS.has(name)) return "Onceflow sets this header on every call. Remove it, or use another name.";
  if (name.startsWith(FILE_HEADER_PREFIX)) return "Onceflow sets such headers for a file. Use another name.";
  if (name === CALLBACK_HEADER) return "Onceflow sets this header. Remove it, and set callback: true.";
  return objectionToName(name);
}

/** Gives the value back, or throws a problem if it cannot go on the wire as it is. */
export function sendable(name: string, value: string): string {
  if (isSendable(value)) return value;
  throw new Problem({
    code: "invalid-header",
    problem: `The ${name} header holds a line break, a control character or a character outside Latin-1.`,
    mend: "Remove it, or encode the value with uriComponent() or base64().",
  });
}
