import { type Json, member } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import { type HttpReply, jsonOf } from "../http/exchange.ts";
import { MAX_PAGE_BYTES } from "./client.ts";
import { payloadOf } from "./payload.ts";

/** How to fix a refusal, by its status. */
export type Fixes = Partial<Record<number, string>>;

const USUAL_FIXES: Fixes = {
  400: "Check the source's settings.",
  401: "Check the credentials.",
  403: "Check the permissions.",
  404: "Check the address.",
  429: "Nothing is lost. If it lasts, call it less often.",
};

/** The JSON of a success. Throws a problem for any other reply, which quotes nothing of it but an error's code. */
export function bodyOf(service: string, reply: HttpReply, fixes?: Fixes): Json {
  checkStatus(service, reply, fixes);
  const body = reply.isWhole ? exactJsonOf(reply) : undefined;
  if (body !== undefined) return body;

  if (reply.body.length >= MAX_PAGE_BYTES) {
    throw unreadable(service, `it is larger than ${writeSize(MAX_PAGE_BYTES)}`, "Ask for smaller pages.");
  }
  if (!reply.isWhole) throw unreadable(service, "it broke off", "Nothing is lost.");
  if (reply.body.length === 0) throw unreadable(service, "it is empty", "Check the address.");
  const isPage = /^\s*</.test(reply.body.toString("utf8", 0, 100));
  throw isPage
    ? unreadable(service, "it is HTML or XML, not JSON", "Check the address, and that no sign-in page is in the way.")
    : unreadable(
        service,
        "it is not valid JSON",
        "Check the address, and that the reply is UTF-8 or names its charset.",
      );
}

function exactJsonOf(reply: HttpReply): Json | undefined {
  try {
    return reply.body.length > 0 ? payloadOf(reply).value : undefined;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

export function checkStatus(service: string, reply: HttpReply, fixes: Fixes = {}): void {
  const { status } = reply;
  if (status >= 200 && status < 300) return;
  const code = errorCodeOf(reply);
  const usual = status < 400 ? "No redirect is followed: use the final address." : "Nothing is lost.";
  throw new Problem({
    code: "service-refused",
    problem: `${service} answered ${status}${code ? ` (${code})` : ""}.`,
    mend: fixes[status] ?? USUAL_FIXES[status] ?? usual,
  });
}

const MAX_ERROR_BYTES = 2 ** 20;
/** One word, or SharePoint's number and word. A sentence in its place may quote the data, and would reach an alert. */
const ERROR_CODE = /^(?:-?\d{1,11}, )?[\w.-]{1,100}$/;

/** The code of an OData error. Its message may quote the request or the data. */
export function errorCodeOf(reply: HttpReply): string | undefined {
  const body = reply.body.length <= MAX_ERROR_BYTES ? jsonOf(reply) : undefined;
  const code = member(member(body, "error") ?? member(body, "odata.error"), "code");
  return typeof code === "string" && ERROR_CODE.test(code) ? code : undefined;
}

/** `why` is a clause about the reply. */
export function unreadable(service: string, why: string, mend: string): Problem {
  return new Problem({
    code: "reply-unreadable",
    problem: `${service} gave a reply that cannot be read: ${why}.`,
    mend,
  });
}
