// The headers, body and signature of an outgoing request.

import { createHmac } from "node:crypto";
import type { HttpRequest } from "../../clients/http/client.ts";
import { FILE_HEADER_PREFIX, headerNameError, isSendable } from "../../clients/http/headers.ts";
import { percentEncode } from "../../clients/http/url.ts";
import type { Trigger } from "../../core/event.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery } from "../../core/target.ts";
import { envelopeBytes } from "../../wdl/expressions/index.ts";

export const CALLBACK_HEADER = "x-onceflow-callback-url";

const UNSAFE_IN_ID = /[^ -~]+|^ | $/g;
const ESCAPE_START = /%(?=[\da-f]{2})/gi;

const ID_HEADERS = new Set(["idempotency-key", "x-correlation-id", "x-ms-client-tracking-id"]);
export const NO_CONTENT: RequestContent = { body: null, headers: {} };
export const SIGNATURE_HEADERS = ["webhook-id", "webhook-timestamp", "webhook-signature"];

/** A request's body, with the headers that describe it. */
export interface RequestContent {
  body: HttpRequest["body"];
  headers: Record<string, string>;
}

/** The headers that every call has. An id can be any text, so what a header cannot hold is percent-encoded. */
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

function encodeKey(idempotencyKey: string): string {
  // Existing escapes are escaped first. Otherwise the keys é and %C3%A9 would look the same to the target.
  return idempotencyKey.replace(ESCAPE_START, "%25").replace(UNSAFE_IN_ID, percentEncode);
}

/** Says why the configuration may not set the header with this lower-case name. Undefined if it may. */
export function configuredHeaderError(name: string): string | undefined {
  if (ID_HEADERS.has(name)) return "Onceflow sets this header on every call. Remove it, or use another name.";
  if (name.startsWith(FILE_HEADER_PREFIX)) return "Onceflow sets such headers for a file. Use another name.";
  if (name === CALLBACK_HEADER) return "Onceflow sets this header. Remove it, and set callback: true.";
  return headerNameError(name);
}

/** Returns a header's value unchanged, or throws a problem if HTTP cannot carry it. */
export function checkedHeaderValue(name: string, value: string): string {
  if (isSendable(value)) return value;
  throw new Problem({
    code: "invalid-header",
    problem: `The ${name} header holds a line break, a control character or a character outside Latin-1.`,
    mend: "Remove it, or encode the value with uriComponent() or base64().",
  });
}

export function carriesBody(method: string): boolean {
  return method !== "GET" && method !== "HEAD";
}

export function contentOfEvent({ payload, headers }: Trigger): RequestContent {
  const content = withContentType(payload.bytes, payload.contentType);
  if (headers["ce-specversion"] === undefined) return content;

  // A CloudEvent in binary mode has its attributes in the ce- headers, so they are forwarded with its body.
  for (const [name, value] of Object.entries(headers)) {
    if (name.startsWith("ce-")) content.headers[name] = value;
  }
  return content;
}

export function contentOfValue(value: Json): RequestContent {
  const { body, contentType } = bodyOfValue(value);
  return withContentType(body, contentType);
}

/**
 * An expression's value as a body: text as it is, a `{$content-type, $content}` envelope as the bytes in it, and
 * anything else as JSON.
 */
export function bodyOfValue(value: Json): { body: Uint8Array; contentType: string } {
  if (typeof value === "string") return { body: Buffer.from(value), contentType: "text/plain; charset=utf-8" };
  const envelope = envelopeBytes(value);
  if (envelope) return { body: envelope.bytes, contentType: envelope.contentType };
  return { body: Buffer.from(writeJson(value)), contentType: "application/json" };
}

function withContentType(body: Uint8Array, type: string | null): RequestContent {
  return { body, headers: type === null ? {} : { "content-type": checkedHeaderValue("content-type", type) } };
}

/** Signs a body, whole or piece by piece, by the Standard Webhooks specification. */
export class WebhookSigner {
  readonly #id: string;
  readonly #timestamp: string;
  readonly #hmacs: ReturnType<typeof createHmac>[];

  constructor(keys: Buffer[], idempotencyKey: string, now: number) {
    // A dot separates the id from the timestamp in the signed text, so one inside the id would be ambiguous.
    this.#id = encodeKey(idempotencyKey).replaceAll(".", "%2E");
    this.#timestamp = String(Math.floor(now / 1_000));
    this.#hmacs = keys.map((key) => createHmac("sha256", key).update(`${this.#id}.${this.#timestamp}.`));
  }

  update(bytes: Uint8Array | string): this {
    for (const hmac of this.#hmacs) hmac.update(bytes);
    return this;
  }

  /** Finishes the signature. Call this once, after the whole body has been passed to `update`. */
  headers(): Record<string, string> {
    return {
      "webhook-id": this.#id,
      "webhook-timestamp": this.#timestamp,
      "webhook-signature": this.#hmacs.map((hmac) => `v1,${hmac.digest("base64")}`).join(" "),
    };
  }
}
