import type { HttpRequest } from "../../clients/http/client.ts";
import type { Trigger } from "../../core/event.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { envelopeBytes } from "../../wdl/expressions/index.ts";
import { sendable } from "./headers.ts";

/** A request's body, with the headers that describe it. */
export interface Content {
  body: HttpRequest["body"];
  headers: Record<string, string>;
}

export const NO_CONTENT: Content = { body: null, headers: {} };

export function carriesBody(method: string): boolean {
  return method !== "GET" && method !== "HEAD";
}

export function contentOfEvent({ payload, headers }: Trigger): Content {
  const content = typed(payload.bytes, payload.contentType);
  if (headers["ce-specversion"] === undefined) return content;

  // A CloudEvent in binary mode has its attributes in these headers, and is no CloudEvent without them.
  for (const [name, value] of Object.entries(headers)) {
    if (name.startsWith("ce-")) content.headers[name] = value;
  }
  return content;
}

export function contentOfValue(value: Json): Content {
  if (typeof value === "string") return typed(Buffer.from(value), "text/plain; charset=utf-8");

  const envelope = envelopeBytes(value);
  if (envelope) return typed(envelope.bytes, envelope.contentType);
  return typed(Buffer.from(writeJson(value)), "application/json");
}

function typed(body: Uint8Array, type: string | null): Content {
  return { body, headers: type === null ? {} : { "content-type": sendable("content-type", type) } };
}
