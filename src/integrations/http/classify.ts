// Turns the end of an HTTP call into a job's outcome. The basic rules are those of core/call-end.ts.
import { STATUS_CODES } from "node:http";
import { type HttpReply, headerOf, jsonOf } from "../../clients/http/exchange.ts";
import { readRetryAfter } from "../../clients/http/retry-after.ts";
import type { Upload } from "../../clients/http/upload.ts";
import {
  type CallClass,
  type CallReply,
  classifyCall,
  errorCodeIn,
  hasRunBegun,
  isFlowTrigger,
  mayPass,
  mayPointToResult,
  NO_RESPONSE,
  RUN_ID_HEADER,
} from "../../core/call-end.ts";
import { MAX_FIELD_LENGTH } from "../../core/event.ts";
import type { Outcome } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import { excerptOf } from "./secrets.ts";
import type { Failure, Reply } from "./sender.ts";

export const STATUS_CLASSES = ["done", "transient", "unknown", "permanent"] as const;

type StatusClass = (typeof STATUS_CLASSES)[number];

/** These may speak of the poll's URL and not of the work. Read as a failure, they would invite a second run. */
const UNCLEAR_STATUSES = new Set([403, 404, 405, 410]);

/** What a reply means. */
export type Verdict = Pick<Outcome, "kind" | "detail" | "wait" | "trouble" | "isPartial">;

/** The statuses that a route has moved to another class. */
type StatusOverrides = Record<string, StatusClass>;

/** Adds a route's own settings, and words for an operator, to the class of a reply. */
export function classifyReply(reply: CallReply, rules: { statuses: StatusOverrides; callback: boolean }): Verdict {
  const { status } = reply;
  const byDefault = classifyCall(reply);

  // A flow that is switched off keeps its class, or `409: done` would complete the jobs of a flow that never ran.
  const override = byDefault.trouble === "switched-off" ? undefined : rules.statuses[status];
  if (override) return targetAnswered(status, { kind: override }, `, which this route counts as ${override}`);

  if (status < 300 && rules.callback) {
    return targetAnswered(
      status,
      { kind: "pending", wait: { for: "callback" } },
      ", and is to call back when the work ends",
    );
  }
  const verdict = mayPointToResult(status) ? { ...byDefault, isPartial: true } : byDefault;
  return targetAnswered(status, verdict, remarkOn(reply, byDefault));
}

export function classifyFailure({ kind, cause, trouble }: Failure): Verdict {
  const detail =
    kind === "unsent"
      ? `The call was not sent, because ${cause}.`
      : `The call was sent and may have taken effect, but ${cause}.`;
  return { kind: classifyCall({ kind }).kind, detail, trouble };
}

/** Never gives `transient`: work that was taken on is not started again. */
export function classifyPoll(reply: CallReply, overrides: StatusOverrides): Verdict {
  const { status, errorCode } = reply;
  const answered = (kind: Verdict["kind"], remark: string): Verdict => ({
    kind,
    detail: `The poll was answered ${nameOfStatus(status)}, ${remark}.`,
  });

  if (status === 202) return answered("pending", "so the work goes on");
  if (errorCode === NO_RESPONSE) {
    return answered("unknown", "as the run ended without a reply, and may have had effects");
  }
  // A 500 is how a run says that it failed.
  if (status !== 500 && mayPass(reply)) return answered("pending", "and will be made again");
  if (UNCLEAR_STATUSES.has(status)) return answered("unknown", "so how the work ended is not known");

  const override = overrides[status];
  if (override && override !== "transient") return answered(override, `which this route counts as ${override}`);

  if (status < 300) return answered("done", "so the work is done");
  if (status < 400) return answered("unknown", "and redirects are not followed");
  if (status < 500) return answered("permanent", "so the work failed");
  return { ...answered("permanent", "so the work failed, perhaps half way"), isPartial: true };
}

/**
 * The verdict on a call whose body went out only in part, unless the usual one holds: a refusal means the same however
 * early it comes. A target may work on a stream as it arrives, so a part is never taken to have had no effect.
 */
export function classifyUpload({ sent, length, failure }: Upload, result: Reply | Failure): Verdict | undefined {
  if (sent === length || result.kind === "unsent") return undefined;
  if (result.kind === "reply" && result.status >= 300) return undefined;

  const part = `At most ${sent} of the call's ${length} bytes were sent, and the target may have acted on those.`;
  if (failure instanceof Problem) return { kind: "unknown", detail: `${part} ${failure.message}` };
  const why =
    result.kind === "reply"
      ? `It answered ${nameOfStatus(result.status)} without waiting for the rest.`
      : `Then ${result.cause}. A large file may need a longer timeout, or file.linkAbove.`;
  return { kind: "unknown", detail: `${part} ${why}` };
}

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

/** What the classifier goes by. `path` is the one that was called. */
export function endOf(reply: HttpReply, path: string): CallReply {
  const { status } = reply;
  if (status < 400) return { kind: "reply", status };
  const errorCode = errorCodeIn(jsonOf(reply));
  return { kind: "reply", status, errorCode, runId: runIdOf(reply), isFromTrigger: isFlowTrigger(path) };
}

/** Whether a 404 comes from the platform or a proxy, and not from whatever was to look for the record. */
export function isEndpointMissing(reply: HttpReply, path: string): boolean {
  const { errorCode, runId, isFromTrigger } = endOf(reply, path);
  if (errorCode?.startsWith("Workflow")) return true;
  if (isFromTrigger) return runId === undefined;
  return /^text\/html/i.test(headerOf(reply, "content-type") ?? "");
}

/** As in "404 Not Found". */
export function nameOfStatus(status: number): string {
  const name = STATUS_CODES[status];
  return name ? `${status} ${name}` : String(status);
}

function runIdOf(reply: HttpReply): string | undefined {
  return headerOf(reply, RUN_ID_HEADER)?.slice(0, MAX_FIELD_LENGTH);
}

function remarkOn(reply: CallReply, { kind, trouble }: CallClass): string {
  if (trouble === "switched-off") return ", because the flow is switched off, suspended or deleted";
  if (trouble === "unauthorized") return ", so it does not accept the call's token or signature";
  if (kind === "accepted") return ", so how the work ended is not known";
  if (kind === "unknown") {
    return hasRunBegun(reply)
      ? " after a run of the flow had started, which may have had effects"
      : ", and the work may have been done all the same";
  }
  if (reply.status >= 300 && reply.status < 400) return ", and redirects are not followed";
  return reply.status === 401 ? " from a run of the flow" : "";
}

function targetAnswered(
  status: number,
  { kind, wait, trouble, isPartial }: Omit<Verdict, "detail">,
  remark: string,
): Verdict {
  return { kind, wait, trouble, isPartial, detail: `The target answered ${nameOfStatus(status)}${remark}.` };
}
