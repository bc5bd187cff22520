import { type CallClass, type CallReply, classifyCall, hasRunBegun, mayPointToResult } from "../../core/call-end.ts";
import { nameOfStatus, type Verdict } from "./reply.ts";
import type { Failure } from "./sender.ts";

export const STATUS_CLASSES = ["done", "transient", "unknown", "permanent"] as const;
type StatusClass = (typeof STATUS_CLASSES)[number];

/** The statuses that a route has moved to another class. */
export type StatusOverrides = Record<string, StatusClass>;

export function classifyFailure({ kind, cause, trouble }: Failure): Verdict {
  const detail =
    kind === "unsent"
      ? `The call was not sent, because ${cause}.`
      : `The call was sent and may have taken effect, but ${cause}.`;
  return { kind: classifyCall({ kind }).kind, detail, trouble };
}

/** Adds a route's own settings, and words for an operator, to the class of a reply. */
export function classifyReply(reply: CallReply, rules: { statuses: StatusOverrides; callback: boolean }): Verdict {
  const { status } = reply;
  const usual = classifyCall(reply);

  // A flow that is switched off keeps its class, or `409: done` would complete the jobs of a flow that never ran.
  const movedTo = usual.trouble === "switched-off" ? undefined : rules.statuses[status];
  if (movedTo) return targetAnswered(status, { kind: movedTo }, `, which this route counts as ${movedTo}`);

  if (status < 300 && rules.callback) {
    return targetAnswered(
      status,
      { kind: "pending", wait: { for: "callback" } },
      ", and is to call back when the work ends",
    );
  }
  const verdict = mayPointToResult(status) ? { ...usual, isPartial: true } : usual;
  return targetAnswered(status, verdict, remarkOn(reply, usual));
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
