// The ways in which a live call ends: with a reply for the flow, or with a refusal to make the call.

import { type HttpResult, headerOf, joinedHeadersOf } from "../../../clients/http/result.ts";
import { MAX_PAGE_BYTES } from "../../../clients/rest/replies.ts";
import type { Json } from "../../../core/json.ts";
import { Payload } from "../../../core/payload.ts";
import { Problem } from "../../../core/problem.ts";
import { writeSize } from "../../../core/settings.ts";
import { envelope } from "../../../wdl/expressions/values/text.ts";
import type { ActionReply } from "../../../wdl/interpreter/index.ts";

export function flowReply(statusCode: number, body: Json = null): ActionReply {
  return { kind: "reply", statusCode, headers: {}, body };
}

export function errorReply(statusCode: number, code: string, message: string): ActionReply {
  return flowReply(statusCode, { error: { code, message } });
}

/** An HTTP reply as a flow sees it. Throws a problem unless a whole reply came. */
export function flowReplyOf(result: HttpResult): ActionReply {
  if (result.kind !== "reply") {
    throw noReply(`${result.kind === "unsent" ? "The request was not sent" : "No reply came"}: ${result.cause}.`);
  }
  if (!result.isWhole && result.body.length >= MAX_PAGE_BYTES) {
    throw callRefused(`The reply is larger than ${writeSize(MAX_PAGE_BYTES)}.`, "Ask for less at a time.");
  }
  if (!result.isWhole) throw noReply(`The reply, whose status was ${result.status}, broke off.`);

  const body = decodeBody(result.body, headerOf(result, "content-type"));
  return { kind: "reply", statusCode: result.status, headers: joinedHeadersOf(result, ","), body };
}

/** Bytes that are not valid for their content type are given as a `$content` envelope, so that none is lost. */
export function decodeBody(bytes: Buffer, contentType: string | undefined): Json {
  try {
    return new Payload(bytes, contentType ?? null).value;
  } catch (error) {
    if (error instanceof Problem) return envelope(bytes, contentType);
    throw error;
  }
}

/**
 * Ends an operation when a request other than its main one, such as a preparatory read, fails. The action gets `reply`.
 */
export class EarlyReply extends Error {
  readonly reply: ActionReply;

  constructor(reply: ActionReply) {
    super(`A step of the operation was answered with ${reply.statusCode}.`);
    this.reply = reply;
  }
}

/** Thrown for a call that Onceflow will not make with these inputs. The status 400 marks it as not worth a retry. */
export function callRefused(problem: string, mend: string): Problem {
  return new Problem({ code: "call-refused", status: 400, problem, mend });
}

function noReply(problem: string): Problem {
  return new Problem({ code: "no-reply", problem, mend: "Check the address, and that this machine can reach it." });
}
