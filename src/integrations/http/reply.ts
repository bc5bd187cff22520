import { STATUS_CODES } from "node:http";
import { type HttpReply, headerOf, jsonOf } from "../../clients/http/exchange.ts";
import { readRetryAfter } from "../../clients/http/retry-after.ts";
import { type CallReply, errorCodeIn, isFlowTrigger, RUN_ID_HEADER } from "../../core/call-end.ts";
import { MAX_FIELD_LENGTH } from "../../core/event.ts";
import type { Outcome } from "../../core/job.ts";
import { excerptOf } from "./excerpt.ts";
import type { Reply } from "./sender.ts";

/** What a reply means. */
export type Verdict = Pick<Outcome, "kind" | "detail" | "wait" | "trouble" | "isPartial">;

export function outcomeOf({ kind, detail, wait, trouble, isPartial }: Verdict, reply: Reply, now: number): Outcome {
  const retryAfter = headerOf(reply, "retry-after");
  return {
    kind,
    detail,
    wait,
    trouble,
    isPartial,
    status: reply.status,
    runId: runIdOf(reply),
    excerpt: excerptOf(reply.body, reply.secrets),
    retryAfterMs: retryAfter === undefined ? undefined : readRetryAfter(retryAfter, now),
  };
}

/** As in "404 Not Found". */
export function nameOfStatus(status: number): string {
  const name = STATUS_CODES[status];
  return name ? `${status} ${name}` : String(status);
}

/** What the classifier goes by. `path` is the one that was called. */
export function endOf(reply: HttpReply, path: string): CallReply {
  const { status } = reply;
  if (status < 400) return { kind: "reply", status };
  const errorCode = errorCodeIn(jsonOf(reply));
  return { kind: "reply", status, errorCode, runId: runIdOf(reply), isFromTrigger: isFlowTrigger(path) };
}

function runIdOf(reply: HttpReply): string | undefined {
  return headerOf(reply, RUN_ID_HEADER)?.slice(0, MAX_FIELD_LENGTH);
}
