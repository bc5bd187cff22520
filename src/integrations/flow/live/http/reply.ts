import type { HttpReply, HttpResult } from "../../../../clients/http/exchange.ts";
import { headerOf } from "../../../../clients/http/exchange.ts";
import { MAX_PAGE_BYTES } from "../../../../clients/rest/client.ts";
import type { Json } from "../../../../core/json.ts";
import { Payload } from "../../../../core/payload.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeSize } from "../../../../core/settings.ts";
import { envelope } from "../../../../wdl/expressions/values/envelope.ts";
import type { Reply } from "../../../../wdl/interpreter/index.ts";
import { refusal } from "../sent.ts";

/** As a flow sees it. Throws a problem unless a whole reply came. */
export function replyOf(result: HttpResult): Reply {
  if (result.kind !== "reply") {
    throw noReply(`${result.kind === "unsent" ? "The request was not sent" : "No reply came"}: ${result.cause}.`);
  }
  if (!result.isWhole && result.body.length >= MAX_PAGE_BYTES) {
    throw refusal(`The reply is larger than ${writeSize(MAX_PAGE_BYTES)}.`, "Ask for less at a time.");
  }
  if (!result.isWhole) throw noReply(`The reply, whose status was ${result.status}, broke off.`);
  const headers = Object.entries(result.headers).map(([name, value]) => [name, [value].flat().join(",")]);
  return { kind: "reply", statusCode: result.status, headers: Object.fromEntries(headers), body: bodyOf(result) };
}

/** Bytes that are not what their type says are kept as they are. */
export function contentOf(bytes: Buffer, contentType: string | undefined): Json {
  try {
    return new Payload(bytes, contentType ?? null).value;
  } catch (error) {
    if (error instanceof Problem) return envelope(bytes, contentType);
    throw error;
  }
}

function bodyOf(reply: HttpReply): Json {
  return contentOf(reply.body, headerOf(reply, "content-type"));
}

function noReply(problem: string): Problem {
  return new Problem({ code: "no-reply", problem, mend: "Check the address, and that this machine can reach it." });
}
