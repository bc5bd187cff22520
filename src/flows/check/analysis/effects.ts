// Which of a flow's effects a second run would repeat, because no idempotency key, ledger claim or lock row prevents
// it.
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import { accessOf } from "../../../wdl/connectors/tables.ts";
import { childFlowOf, childFlowsOf } from "../../../wdl/definitions/child-flows.ts";
import { anyReached } from "../../../wdl/definitions/graph.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { endedBefore } from "../../../wdl/definitions/order.ts";
import { findIn, has, setOf, unionOf } from "../../../wdl/definitions/step-sets.ts";
import { followsFailureOf, handlersOf, isOnFailurePath, testsForDuplicateError } from "./catches.ts";
import { guardedBy, isClaim } from "./claims.ts";
import { keyOf } from "./keys.ts";

const UNGUARDED_BY_FLOW = new WeakMap<Flow, Step[]>();

/**
 * The actions whose effect, or whose child flow's effect, would happen again in a second run: the effect is `visible`,
 * and no idempotency key, ledger claim or lock row prevents the repeat. `group` is the flows of the same export.
 */
export function unguardedEffectsOf(flow: Flow, group: Flow[]): Step[] {
  const known = UNGUARDED_BY_FLOW.get(flow);
  if (known) return known;
  // This placeholder ends the recursion when child flows start each other in a cycle.
  UNGUARDED_BY_FLOW.set(flow, []);
  const claims = flow.allActions.filter((step) => makesClaim(step, group));
  const claimed = unionOf(claims.map((claim) => guardedBy(claim, flow)));
  const locks = setOf(flow.allActions.filter((step) => isLock(step, flow)));
  const isGuarded = (step: Step) =>
    keyOf(step, flow) !== undefined ||
    has(locks, step) ||
    has(claimed, step) ||
    findIn(locks & endedBefore(step), flow, (lock) => !followsFailureOf(lock, step, flow));
  const found = flow.allActions.filter((step) => hasVisibleEffect(step, group) && !isGuarded(step));
  UNGUARDED_BY_FLOW.set(flow, found);
  return found;
}

/** The unguarded effects that are part of the flow's work, and not of its error handling. */
export function unguardedWorkOf(flow: Flow, group: Flow[]): Step[] {
  return unguardedEffectsOf(flow, group).filter((step) => !isOnFailurePath(step));
}

/** Whether the step creates a row that a unique index would refuse the second time, so that the step acts as a lock. */
export function isLock(step: Step, flow: Flow): boolean {
  if (accessOf(step, flow)?.verb !== "create") return false;
  return keyOf(step, flow) !== undefined || testsForDuplicateError(handlersOf(step), flow);
}

/** Whether the flow takes its work from Onceflow, which has dropped the duplicates. */
export function isFedByOnceflow({ allActions }: Flow): boolean {
  return allActions.map(onceflowOperationOf).some((one) => one === "ReceiveJobs" || one === "ReportOutcome");
}

function hasVisibleEffect(step: Step, group: Flow[]): boolean {
  const child = childFlowOf(step, group);
  return child ? unguardedEffectsOf(child, group).length > 0 : effectOf(step).kind === "visible";
}

function makesClaim(step: Step, group: Flow[]): boolean {
  const child = childFlowOf(step, group);
  return child ? claimsItselfOrInChild(child, group) : isClaim(step);
}

const claimsItselfOrInChild = anyReached(childFlowsOf, ({ allActions }: Flow, _: Flow[]) => allActions.some(isClaim));
