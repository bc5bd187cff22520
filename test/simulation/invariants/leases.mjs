import { LEASE_MS } from "../wiring.mjs";
import { struck } from "./common.mjs";

/** A call that was begun may arrive at any time. But none is begun on an old claim that another node has taken over. */
export function* callsOnLostClaims({ history }) {
  for (const { name, jobId, claim, madeAt, lock } of history.calls) {
    if (lock || madeAt - claim.at < LEASE_MS / 2) continue;
    // A forward jump of the clock ends a lease early, while the holder still trusts its last renewal for half a lease.
    const knownBy = struck(history, "clock set forward", claim.at, madeAt) ? madeAt - LEASE_MS / 2 : madeAt;
    const since = history.commits.filter(({ at }) => claim.at < at && at < knownBy).flatMap(({ leases }) => leases);
    if (since.some((lease) => lease.jobId === jobId && lease.task === "recover")) {
      yield `${name} was begun ${madeAt - claim.at} ms after its claim, when job ${jobId} had been recovered.`;
    }
  }
}

/** The records must hold exactly the settlements that came under the job's lease of the moment, and no late one. */
export function* overwrittenVerdicts({ history, records }) {
  const rightful = rightfulSettlements(history.commits);
  // Flows that call back, and consumers, settle with no lease. Their own invariants judge that.
  for (const job of records.jobs.filter(({ route }) => route.mode === "reply" || route.mode === "poll")) {
    const settlements = rightful.filter(({ jobId }) => jobId === job.id);
    // An attempt that waits is settled more than once, and one that is given back leaves no record.
    const details = settlements
      .filter(({ next }) => !next.isFree)
      .map(({ attempt, outcome }) => [attempt, outcome.detail]);
    const expected = JSON.stringify([...new Map(details).values()]);
    const recorded = JSON.stringify(job.attempts.map(({ detail }) => detail));
    if (recorded !== expected) yield `Job ${job.id} has the attempts ${recorded}, not ${expected}.`;

    const verdict = settlements.at(-1)?.next;
    if (verdict && !stillStands(verdict, job)) yield `Job ${job.id} was settled as ${verdict.state}, then changed.`;
  }
}

function rightfulSettlements(commits) {
  const current = new Map();
  const rightful = [];
  for (const { settlements, leases } of commits) {
    for (const settlement of settlements) {
      const lease = current.get(settlement.jobId);
      if (lease?.token !== settlement.token) continue;
      current.delete(settlement.jobId);
      rightful.push({ ...settlement, attempt: lease.attempt });
    }
    for (const lease of leases) current.set(lease.jobId, lease);
  }
  return rightful;
}

/** A dead letter keeps its reason whatever an operator decides about it. A retry may yet meet its deadline. */
function stillStands(verdict, job) {
  if (verdict.state === "dead-lettered") return job.reason === verdict.reason;
  return verdict.state === "queued" || job.state === verdict.state;
}
