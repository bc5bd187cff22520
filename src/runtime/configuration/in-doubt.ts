// When the outcome of a call is unknown, and for how long. The route's defaults, the rules of `check` and the drill all
// go by these, so they agree on which settings are unsafe.
import { classifyCall } from "../../core/call-end.ts";

/** After this long, a flow's caller gets an error while the run goes on. */
const FLOW_ANSWERS_WITHIN_MS = 120_000;
/** A little longer than a flow may take, so that the flow's own answer or error always comes first. */
export const DEFAULT_TIMEOUT_MS = FLOW_ANSWERS_WITHIN_MS + 5_000;

/** Whether a status leaves it open if the work was done, at least when a run of a flow gives it. */
export function leavesOutcomeUnknown(status: number): boolean {
  return classifyCall({ kind: "reply", status, runId: "any" }).kind === "unknown";
}

/** How long work may go on after its call has ended in doubt: as long as the route, or a flow's caller, would wait. */
export function maxWorkMs(timeoutMs: number): number {
  return Math.max(timeoutMs, FLOW_ANSWERS_WITHIN_MS);
}
