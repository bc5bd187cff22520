// Turns a request as a flow writes it into the URL, headers and bytes that are sent.

import { randomUUID } from "node:crypto";
import { headerNameError, isSendable } from "../../../clients/http/headers.ts";
import { encodeComponent, percentEncode } from "../../../clients/http/url.ts";
import { MAX_PAGE_BYTES } from "../../../clients/rest/replies.ts";
import { isJsonObject, type Json, member, writeJson } from "../../../core/json.ts";
import { writeSize } from "../../../core/settings.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { envelopeBytes, toText } from "../../../wdl/expressions/index.ts";
import { callRefused } from "./replies.ts";

const METHOD = /^(?:GET|HEAD|OPTIONS|POST|PUT|PATCH|MERGE|DELETE)$/;
/** Headers about the connection, or that ask for a reply which a flow could not read. Power Automate drops them too. */
const DROPPED_HEADER = /^(?:accept-encoding|connection|content-length|expect|host|keep-alive|transfer-encoding)$/;

interface EncodedBody {
  bytes: Uint8Array;
  contentType: string;
}

interface EncodedRequest {
  method: string;
  /** Lower-case names. */
  headers: Record<string, string>;
  body: Uint8Array | undefined;
}

export function encodeRequest(verb: string, written: Json | undefined, body: Json | undefined): EncodedRequest {
  const method = verb.trim().toUpperCase();
  if (!METHOD.test(method)) {
    throw callRefused("The method is not one of HTTP's.", "Use GET, POST, PUT, PATCH or DELETE.");
  }
  const headers = encodeHeaders(written);
  if (body === undefined || body === null || body === "") return { method, headers, body: undefined };

  const { bytes, contentType } = encodeBody(body);
  // The flow's own Content-Type is ignored for a multipart body, because it cannot name the random boundary.
  const declared = Array.isArray(member(body, "$multipart")) ? undefined : headers["content-type"];
  return {
    method,
    headers: { ...headers, ...encodeHeaders({ "content-type": declared ?? contentType }) },
    body: bytes,
  };
}

/** Percent-encodes what a URL cannot hold. Existing escapes are kept as written: a signature may cover them. */
export function encodeUrl(uri: string, queries?: Json): string {
  const [withoutFragment = ""] = uri.trim().split("#", 1);
  const url = withoutFragment.replace(/[^!-~]+|["<>\\^`{|}]|%(?![\da-f]{2})/gi, percentEncode);
  const pairs = textEntriesOf(queries, "queries").map((pair) => pair.map(encodeComponent).join("="));
  return pairs.length === 0 ? url : `${url}${url.includes("?") ? "&" : "?"}${pairs.join("&")}`;
}

/** The encoded URL for the `uri` of an `HttpRequest` operation, which is absolute or else a path below `base`. */
export function encodeUrlBelow(base: string, uri: string): string {
  const trimmed = uri.trim();
  return encodeUrl(/^https?:\/\//i.test(trimmed) ? trimmed : `${base}/${trimmed.replace(/^\/+/, "")}`);
}

export function encodeHeaders(written: Json | undefined): Record<string, string> {
  const headers = textEntriesOf(written, "headers")
    .map(([name, value]) => [name.trim().toLowerCase(), value.trim()] as const)
    .filter(([name]) => !DROPPED_HEADER.test(name));
  for (const [name, value] of headers) {
    if (headerNameError(name)) throw callRefused("A header's name cannot be sent.", "Use letters, digits and hyphens.");
    if (isSendable(value)) continue;
    throw callRefused(`The header ${name} holds a line break or a character outside Latin-1.`, "Encode its value.");
  }
  return Object.fromEntries(headers);
}

/** Takes a `$content` envelope, a `$multipart` list, text (sent as UTF-8) or any other value (sent as JSON). */
export function encodeBody(body: Json): EncodedBody {
  const encoded = envelopeBytes(body) ?? encodeMultipart(body) ?? encodeTextOrJson(body);
  if (encoded.bytes.length <= MAX_PAGE_BYTES) return encoded;
  throw callRefused(`The body is larger than ${writeSize(MAX_PAGE_BYTES)}.`, "Send it in parts, or send a link to it.");
}

/** Decodes a parameter that takes base64. Any other value goes through `encodeBody`, since decoding would garble it. */
export function bytesOfBase64Parameter(value: Json): Buffer {
  if (typeof value === "string") {
    const decoded = Buffer.from(value, "base64");
    if (decoded.toString("base64") === value.replace(/[\r\n]/g, "")) return decoded;
  }
  return Buffer.from(encodeBody(value).bytes);
}

function encodeTextOrJson(body: Json): EncodedBody {
  return typeof body === "string"
    ? { bytes: Buffer.from(body), contentType: "text/plain; charset=utf-8" }
    : { bytes: Buffer.from(writeJson(body)), contentType: "application/json; charset=utf-8" };
}

function encodeMultipart(body: Json): EncodedBody | undefined {
  const parts = member(body, "$multipart");
  if (!Array.isArray(parts)) return undefined;

  const boundary = randomUUID();
  const pieces = parts.flatMap((part) => {
    const { bytes, contentType } = encodeBody(valueAt(part, "body") ?? "");
    const headers = { ...encodeHeaders({ "content-type": contentType }), ...encodeHeaders(valueAt(part, "headers")) };
    const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return [Buffer.from(`--${boundary}\r\n${head.join("")}\r\n`), bytes, Buffer.from("\r\n")];
  });
  const [type] = (textAt(body, "$content-type") ?? "multipart/form-data").split(";");
  const bytes = Buffer.concat([...pieces, Buffer.from(`--${boundary}--\r\n`)]);
  return { bytes, contentType: `${type}; boundary=${boundary}` };
}

function textEntriesOf(written: Json | undefined, what: string): [string, string][] {
  if (!written) return [];
  if (!isJsonObject(written)) throw callRefused(`The ${what} are not an object.`, "Give a value for each name.");
  return Object.entries(written).map(([name, value]) => [name, toText(value)]);
}
