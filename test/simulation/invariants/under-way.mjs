import { LEASE_MS } from "../wiring.mjs";
import { struck } from "./common.mjs";

/** Whether the target or consumer is at work on a call, so that the call counts against the route's concurrency. */
export function isUnderWay(run, call, at) {
  if (at < call.arrivedAt || at >= call.run?.endedAt) return false;
  if (call.lock) return !(at >= call.closedAt) && run.history.latestTimeBy(at) < call.lock.until;
  return isAwaited(run, call, at) || isOpen(run, call, at);
}

/** A flow's run holds its slot from its 202 to its job's deadline, which a jump of the clock can move. */
function isAwaited({ scenario, history }, call, at) {
  if (!history.takenOn.has(call.name)) return false;
  const since = history.claims.find(({ jobId }) => jobId === call.jobId).at;
  return at < since + scenario.configuration.routes[call.route.name].deadline && !struck(history, "clock", since, at);
}

/**
 * A node that cannot renew its leases cannot take back its calls either, and the other nodes will fill their places.
 * So in a cluster a call stops counting once faults have cost its node half a lease. One node alone has no excuse.
 */
function isOpen({ scenario, history }, call, at) {
  if (at >= call.closedAt || at >= call.process.endedAt) return false;
  return !scenario.isCluster || timeLost(history, call, at) < LEASE_MS / 2;
}

/** How much of a call's lease faults have used up. A worker starts no call on a claim older than half a lease. */
function timeLost(history, call, at) {
  const claimedAt = call.madeAt - LEASE_MS / 2;
  return history.disturbances
    .filter(
      ({ process, from, until }) => (process ?? call.process) === call.process && from <= at && until >= claimedAt,
    )
    .reduce((sum, disturbance) => sum + costOf(disturbance), 0);
}

function costOf({ kind, from, until }) {
  if (kind === "clean stop" || kind === "clock set back") return 0;
  // A renewal that fails is not made again until the next is due.
  return kind === "failed commit" ? LEASE_MS / 4 : until - from;
}
