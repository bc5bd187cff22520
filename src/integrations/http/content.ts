import type { HttpRequest } from "../../clients/http/client.ts";
import type { Trigger } from "../../core/event.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { envelopeBytes } from "../../wdl/expressions/index.ts";
import { sendable } from "./headers.ts";

/** A request's body, with the headers that describe it. */
export interface RequestContent {
  body: HttpRequest["body"];
  headers: Record<string, string>;
}

export const NO_CONTENT: RequestContent = { body: null, headers: {} };

export function carriesBody(method: string): boolean {
  return method !== "GET" && method !== "HEAD";
}

export function contentOfEvent({ payload, headers }: Trigger): RequestContent {
  const content = withContentType(payload.bytes, payload.contentType);
  if (headers["ce-specversion"] === undefined) return content;

  // A CloudEvent in binary mode has its attributes in these headers, and is no CloudEvent without them.
  for (const [name, value] of Object.entries(headers)) {
    if (name.startsWith("ce-")) content.headers[name] = value;
  }
  return content;
}

export function contentOfValue(value: Json): RequestContent {
  if (typeof value === "string") return withContentType(Buffer.from(value), "text/plain; charset=utf-8");

  const envelope = envelopeBytes(value);
  if (envelope) return withContentType(envelope.bytes, envelope.contentType);
  return withContentType(Buffer.from(writeJson(value)), "application/json");
}

function withContentType(body: Uint8Array, type: string | null): RequestContent {
  return { body, headers: type === null ? {} : { "content-type": sendable("content-type", type) } };
}
