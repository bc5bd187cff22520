import { type HttpReply, headerOf, jsonOf } from "../../clients/http/exchange.ts";
import { mayPass, SWITCHED_OFF } from "../../core/call-end.ts";
import type { Json } from "../../core/json.ts";
import { endOf, nameOfStatus, type Verdict } from "./reply.ts";

export interface LookupRules {
  /** The path that was called. */
  path: string;
  /** Evaluates the `found` setting on a reply's body, if that is set. It may throw. */
  isFound: ((body: Json) => Json) | undefined;
}

/** A wrong "no" repeats an effect, so only a plain one counts. */
export function classifyLookup(reply: HttpReply, { path, isFound }: LookupRules): Verdict {
  const { status } = reply;
  const end = endOf(reply, path);
  if (end.errorCode === SWITCHED_OFF) return answered(status, "pending", "because its flow is switched off");
  if (mayPass(end)) return answered(status, "pending", "and will be made again");

  if (status === 200) return isFound ? classifyBody(reply, isFound) : decided(status, true);
  // An API that answers "none" with an empty list means something else by 404.
  if (status !== 404 || isFound) return answered(status, "unknown", "which is neither yes nor no");
  if (isEndpointMissing(reply, path))
    return answered(status, "unknown", "but its own flow or page seems to be missing");
  return decided(status, false);
}

function classifyBody(reply: HttpReply, isFound: (body: Json) => Json): Verdict {
  const body = jsonOf(reply);
  if (body === undefined) return answered(reply.status, "unknown", "but the body is not JSON, or is too long");
  try {
    const found = isFound(body);
    if (typeof found === "boolean") return decided(reply.status, found);
    return answered(reply.status, "unknown", "but `found` gave neither true nor false");
  } catch {
    return answered(reply.status, "unknown", "but `found` could not be evaluated on it");
  }
}

/** Whether a 404 comes from the platform or a proxy, and not from whatever was to look for the record. */
export function isEndpointMissing(reply: HttpReply, path: string): boolean {
  const { errorCode, runId, isFromTrigger } = endOf(reply, path);
  if (errorCode?.startsWith("Workflow")) return true;
  if (isFromTrigger) return runId === undefined;
  return /^text\/html/i.test(headerOf(reply, "content-type") ?? "");
}

function decided(status: number, tookEffect: boolean): Verdict {
  return tookEffect
    ? answered(status, "done", "and shows that the call took effect")
    : answered(status, "transient", "and shows no effect of the call");
}

function answered(status: number, kind: Verdict["kind"], remark: string): Verdict {
  return { kind, detail: `The lookup was answered ${nameOfStatus(status)}, ${remark}.` };
}
