// Reads a JSON API's replies, and turns a bad one into a problem that quotes no data.

import { memoised } from "../../core/collections.ts";
import { type Json, member } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import { type HttpReply, headerOf, jsonOf } from "../http/result.ts";

export const MAX_PAGE_BYTES = 32 * 2 ** 20;
const MAX_ERROR_BYTES = 2 ** 20;
/** An error code: one word, before which SharePoint puts a number. Other text is not shown, since it may quote data. */
const ERROR_CODE = /^(?:-?\d{1,11}, )?[\w.-]{1,100}$/;

/** What to tell the user to do, by the HTTP status with which a request was refused. */
export type FixesByStatus = Partial<Record<number, string>>;

const DEFAULT_FIXES: FixesByStatus = {
  400: "Check the source's settings.",
  401: "Check the credentials.",
  403: "Check the permissions.",
  404: "Check the address.",
  429: "Nothing is lost. If it lasts, call it less often.",
};

/** The body is read as JSON whatever media type it claims, but in its own charset. Invalid bytes are refused. */
export const payloadOf = memoised((reply: HttpReply) => {
  const type = (headerOf(reply, "content-type") ?? "").replace(/^[^;]*/, "application/json");
  return new Payload(reply.body, type);
});

/** The JSON of a successful reply. Throws a problem for any other reply. */
export function bodyOf(service: string, reply: HttpReply, fixes?: FixesByStatus): Json {
  checkStatus(service, reply, fixes);
  const body = reply.isWhole ? parsedBodyOf(reply) : undefined;
  if (body !== undefined) return body;

  if (reply.body.length >= MAX_PAGE_BYTES) {
    throw unreadableReply(service, `it is larger than ${writeSize(MAX_PAGE_BYTES)}`, "Ask for smaller pages.");
  }
  if (!reply.isWhole) throw unreadableReply(service, "it broke off", "Nothing is lost.");
  if (reply.body.length === 0) throw unreadableReply(service, "it is empty", "Check the address.");
  if (/^\s*</.test(reply.body.toString("utf8", 0, 100))) {
    const fix = "Check the address, and that no sign-in page is in the way.";
    throw unreadableReply(service, "it is HTML or XML, not JSON", fix);
  }
  const fix = "Check the address, and that the reply is UTF-8 or names its charset.";
  throw unreadableReply(service, "it is not valid JSON", fix);
}

function parsedBodyOf(reply: HttpReply): Json | undefined {
  try {
    return reply.body.length > 0 ? payloadOf(reply).value : undefined;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** Throws a problem unless the status is 2xx. */
export function checkStatus(service: string, reply: HttpReply, fixes: FixesByStatus = {}): void {
  const { status } = reply;
  if (status >= 200 && status < 300) return;

  const code = errorCodeOf(reply);
  const generalFix = status < 400 ? "No redirect is followed: use the final address." : "Nothing is lost.";
  throw new Problem({
    code: "service-refused",
    problem: `${service} answered ${status}${code ? ` (${code})` : ""}.`,
    mend: fixes[status] ?? DEFAULT_FIXES[status] ?? generalFix,
  });
}

/** The code of an OData error. The error's message is never read, because it may quote the request or the data. */
export function errorCodeOf(reply: HttpReply): string | undefined {
  const body = reply.body.length <= MAX_ERROR_BYTES ? jsonOf(reply) : undefined;
  const code = member(member(body, "error") ?? member(body, "odata.error"), "code");
  return typeof code === "string" && ERROR_CODE.test(code) ? code : undefined;
}

/** `why` is a clause about the reply, such as "it is empty". */
export function unreadableReply(service: string, why: string, fix: string): Problem {
  return new Problem({
    code: "reply-unreadable",
    problem: `${service} gave a reply that cannot be read: ${why}.`,
    mend: fix,
  });
}
