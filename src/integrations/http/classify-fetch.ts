import type { HttpReply } from "../../clients/http/exchange.ts";
import { mayPass } from "../../core/call-end.ts";
import type { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import { isEndpointMissing } from "./classify-lookup.ts";
import { endOf, nameOfStatus, type Verdict } from "./reply.ts";

export const NOT_FOUND_MEANINGS = ["not-yet", "gone", "failed"] as const;
type NotFoundMeaning = (typeof NOT_FOUND_MEANINGS)[number];
type FetchFailure = [kind: Verdict["kind"], remark: string];

const NOT_FOUND: Record<NotFoundMeaning, FetchFailure> = {
  "not-yet": ["transient", "which this route takes to mean that the record is not there yet"],
  gone: ["gone", "which this route takes to mean that the record is gone"],
  failed: ["permanent", "which this route counts as failed"],
};

interface FetchRules {
  notFound: NotFoundMeaning;
  maxSize: number;
  /** The path that was called. */
  path: string;
}

/** Why the reply's body, which is `record`, is not to be delivered. Undefined if it is. */
export function classifyFetch(reply: HttpReply, record: Payload, rules: FetchRules): Verdict | undefined {
  const judgement = reply.status === 200 ? checkBody(reply, record, rules) : classifyStatus(reply, rules);
  if (!judgement) return undefined;
  const [kind, remark] = judgement;
  return {
    kind,
    detail: `The fetch was answered ${nameOfStatus(reply.status)}, ${remark}. The target was not called.`,
  };
}

function classifyStatus(reply: HttpReply, { notFound, path }: FetchRules): FetchFailure {
  const { status } = reply;
  if (status === 404 || status === 410) {
    // A wrong "gone" would drop every job for as long as a proxy is misconfigured.
    const isInDoubt = notFound === "gone" && isEndpointMissing(reply, path);
    return isInDoubt ? ["transient", "but its own flow or page seems to be missing"] : NOT_FOUND[notFound];
  }
  if (mayPass(endOf(reply, path)) || status === 202) return ["transient", "which may pass"];
  return ["permanent", status >= 300 && status < 400 ? "and redirects are not followed" : "and gave no record"];
}

function checkBody({ body, isWhole }: HttpReply, record: Payload, { maxSize }: FetchRules): FetchFailure | undefined {
  if (!isWhole && body.length >= maxSize)
    return ["permanent", `but is larger than its maxSize of ${writeSize(maxSize)}`];
  if (!isWhole) return ["transient", "but the body broke off"];
  if (body.length === 0) return ["transient", "but the body is empty"];
  if (/^text\/html/i.test(record.contentType ?? "")) return ["transient", "but with a web page, such as a sign-in"];
  return record.isJson && !canBeDecoded(record) ? ["transient", "but the body is not valid JSON"] : undefined;
}

function canBeDecoded(record: Payload): boolean {
  try {
    return record.value !== undefined;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}
