// From a request as a flow writes it to the one that goes out.
import { randomUUID } from "node:crypto";
import { isSendable, objectionToName } from "../../../../clients/http/header-rules.ts";
import { percentEncode } from "../../../../clients/http/url.ts";
import { MAX_PAGE_BYTES } from "../../../../clients/rest/client.ts";
import { isJsonObject, type Json, member, writeJson } from "../../../../core/json.ts";
import { writeSize } from "../../../../core/settings.ts";
import { textAt, valueAt } from "../../../../wdl/definitions/values.ts";
import { envelopeBytes, toText } from "../../../../wdl/expressions/index.ts";
import { encode } from "../parameters.ts";
import { refusal } from "../sent.ts";

const METHOD = /^(?:GET|HEAD|OPTIONS|POST|PUT|PATCH|MERGE|DELETE)$/;
/** The cloud removes these too. They describe the connection, or ask for a reply that a flow could not read. */
const DROPPED = /^(?:accept-encoding|connection|content-length|expect|host|keep-alive|transfer-encoding)$/;

interface Content {
  bytes: Uint8Array;
  contentType: string;
}

export interface Message {
  method: string;
  /** Lower-case names. */
  headers: Record<string, string>;
  body: Uint8Array | undefined;
}

export function messageOf(verb: string, written: Json | undefined, body: Json | undefined): Message {
  const method = verb.trim().toUpperCase();
  if (!METHOD.test(method)) throw refusal("The method is not one of HTTP's.", "Use GET, POST, PUT, PATCH or DELETE.");
  const headers = headersOf(written);
  if (body === undefined || body === null || body === "") return { method, headers, body: undefined };

  const { bytes, contentType } = bytesOf(body);
  // Only the type that was made with the parts names their boundary.
  const declared = isMultipart(body) ? undefined : headers["content-type"];
  return { method, headers: { ...headers, ...headersOf({ "content-type": declared ?? contentType }) }, body: bytes };
}

/** An envelope gives its bytes, a text its own, and anything else its JSON. */
export function bytesOf(body: Json): Content {
  const content = envelopeBytes(body) ?? multipartOf(body) ?? plainOf(body);
  if (content.bytes.length <= MAX_PAGE_BYTES) return content;
  throw refusal(`The body is larger than ${writeSize(MAX_PAGE_BYTES)}.`, "Send it in parts, or send a link to it.");
}

/** Encodes what a URL cannot hold, and leaves alone what is encoded already: a signature may cover its spelling. */
export function urlOf(uri: string, queries?: Json): string {
  const [sent = ""] = uri.trim().split("#", 1);
  const url = sent.replace(/[^!-~]+|["<>\\^`{|}]|%(?![\da-f]{2})/gi, percentEncode);
  const pairs = entriesOf(queries, "queries").map(([name, value]) => `${encode(name)}=${encode(value)}`);
  return pairs.length === 0 ? url : `${url}${url.includes("?") ? "&" : "?"}${pairs.join("&")}`;
}

export function headersOf(written: Json | undefined): Record<string, string> {
  const headers = entriesOf(written, "headers")
    .map(([name, value]) => [name.trim().toLowerCase(), value.trim()] as const)
    .filter(([name]) => !DROPPED.test(name));
  for (const [name, value] of headers) {
    if (objectionToName(name)) throw refusal("A header's name cannot be sent.", "Use letters, digits and hyphens.");
    if (isSendable(value)) continue;
    throw refusal(`The header ${name} holds a line break or a character outside Latin-1.`, "Encode its value.");
  }
  return Object.fromEntries(headers);
}

function entriesOf(written: Json | undefined, what: string): [string, string][] {
  if (!written) return [];
  if (!isJsonObject(written)) throw refusal(`The ${what} are not an object.`, "Give a value for each name.");
  return Object.entries(written).map(([name, value]) => [name, toText(value)]);
}

function plainOf(body: Json): Content {
  return typeof body === "string"
    ? { bytes: Buffer.from(body), contentType: "text/plain; charset=utf-8" }
    : { bytes: Buffer.from(writeJson(body)), contentType: "application/json; charset=utf-8" };
}

function isMultipart(body: Json): boolean {
  return Array.isArray(member(body, "$multipart"));
}

function multipartOf(body: Json): Content | undefined {
  const parts = member(body, "$multipart");
  if (!Array.isArray(parts)) return undefined;
  const boundary = randomUUID();
  const pieces = parts.flatMap((part) => {
    const { bytes, contentType } = bytesOf(valueAt(part, "body") ?? "");
    const headers = { ...headersOf({ "content-type": contentType }), ...headersOf(valueAt(part, "headers")) };
    const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return [Buffer.from(`--${boundary}\r\n${head.join("")}\r\n`), bytes, Buffer.from("\r\n")];
  });
  const [type] = (textAt(body, "$content-type") ?? "multipart/form-data").split(";");
  const bytes = Buffer.concat([...pieces, Buffer.from(`--${boundary}--\r\n`)]);
  return { bytes, contentType: `${type}; boundary=${boundary}` };
}

/** For a parameter that takes base64. Any other value stands for its own bytes, so that none is lost in decoding. */
export function bytesInBase64(value: Json): Buffer {
  const decoded = typeof value === "string" ? Buffer.from(value, "base64") : undefined;
  const isBase64 = typeof value === "string" && decoded?.toString("base64") === value.replace(/[\r\n]/g, "");
  return decoded && isBase64 ? decoded : Buffer.from(bytesOf(value).bytes);
}
