import { acknowledgedButMissing } from "./acknowledged.mjs";
import { brokenBursts, wrongFilters, wrongLoops, wrongSupersessions } from "./gates.mjs";
import { keysHeldInVain, wrongConflicts, wrongTakeovers } from "./identity.mjs";
import { heldUpEvents } from "./isolation.mjs";
import { callsOnLostClaims, overwrittenVerdicts } from "./leases.mjs";
import { changedResults, secondOwners, wrongRights } from "./ledger.mjs";
import { callsOverConcurrency, callsOverRate } from "./limits.mjs";
import { brokenLocks, lateSettlements, lostSettlements, sharedJobs } from "./locks.mjs";
import { falseEndings, missingEndings } from "./never-silently.mjs";
import { changedIdempotencyKeys, repeatedCalls, repeatedDecisions, secondJobs } from "./never-twice.mjs";
import { callsOutOfOrder } from "./order.mjs";
import { attemptsSpentOnPauses, callsDuringPauses, callsOverBudget, jobsRiskedInOutages } from "./pauses.mjs";
import { lostReports, repostedRuns } from "./waiting.mjs";

/**
 * What must hold after every schedule. Each invariant has a function that is given the run, `{ scenario, history,
 * records, isAtRest }`, and yields one sentence for each breach.
 */
export const INVARIANTS = [
  ["nothing fails unforeseen", ({ history }) => history.surprises.map((error) => error?.stack ?? String(error))],
  ["the system comes to rest", ({ isAtRest }) => (isAtRest ? [] : ["It was still busy long after the last fault."])],
  ["acknowledged means stored", acknowledgedButMissing],
  ["a repeated event or key starts no second job", secondJobs],
  ["only a job that had no effect gives up its key", wrongTakeovers],
  ["a job that had no effect keeps no key", keysHeldInVain],
  ["exactly the copies that no key settles are conflicts", wrongConflicts],
  ["a plain target is not called again unless it said no", repeatedCalls],
  ["each piece of work has one idempotency key of its own", changedIdempotencyKeys],
  ["a repeated decision is carried out once", repeatedDecisions],
  ["each event ends on each route", missingEndings],
  ["the recorded ending is true", falseEndings],
  ["only the holder of the lease settles a job", overwrittenVerdicts],
  ["a node starts no job whose claim is old", callsOnLostClaims],
  ["a bad route holds up no other", heldUpEvents],
  ["a target sees no more calls at once than its route allows", callsOverConcurrency],
  ["a target sees no more calls in a period than its route allows", callsOverRate],

  ["exactly the unwanted, stale and unchanged events are filtered", wrongFilters],
  ["a subject makes as many jobs as the loop breaker allows", wrongLoops],
  ["only an untried job is superseded, and by a later one", wrongSupersessions],
  ["of a burst, only the last event is delivered", brokenBursts],
  ["a subject's jobs run one at a time, in commit order", callsOutOfOrder],

  ["work that a flow took on is not posted again", repostedRuns],
  ["a flow's report counts, and counts once", lostReports],

  ["a switched-off target spends no attempts", attemptsSpentOnPauses],
  ["no job is sent as a probe while a ping finds the target down", jobsRiskedInOutages],
  ["a route that an operator has paused starts nothing", callsDuringPauses],
  ["a route starts no more calls in a day than its budget", callsOverBudget],

  ["one owner goes ahead, unless the one before failed", secondOwners],
  ["an effect's result never changes", changedResults],
  ["a claim is its owner's alone", wrongRights],

  ["no two consumers hold a job at once", sharedJobs],
  ["a lock lasts as long as its consumer was told", brokenLocks],
  ["a late settlement counts until its job is offered again", lateSettlements],
  ["a consumer's verdict stands", lostSettlements],
];
