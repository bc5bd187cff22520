// Which calls end in doubt, and how long their work may go on. A route's defaults, the rules of `check` and the drill
// all use this file, so they agree on which settings are unsafe.
import { classifyCall } from "../../core/call-end.ts";

/** After this long, a flow's caller gets an error while the run goes on. */
const FLOW_ANSWERS_WITHIN_MS = 120_000;
/** A little longer than a flow may take, so that the flow's own answer or error always comes first. */
export const DEFAULT_TIMEOUT_MS = FLOW_ANSWERS_WITHIN_MS + 5_000;

/**
 * Whether a reply with this HTTP status leaves the call in doubt, at least when the reply comes from a run of a flow.
 */
export function leavesOutcomeUnknown(status: number): boolean {
  return classifyCall({ kind: "reply", status, runId: "any" }).kind === "unknown";
}

/**
 * How long work may go on after its call has ended in doubt: the route's timeout or a flow's time to answer, whichever
 * is longer.
 */
export function maxWorkMs(timeoutMs: number): number {
  return Math.max(timeoutMs, FLOW_ANSWERS_WITHIN_MS);
}
