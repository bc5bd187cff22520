import { type AttemptsEffect, type AttemptsLedger, ownerOfAttempt } from "../../core/effect.ts";
import type { Ledger, OwnersCall } from "./ledger.ts";

/** Each attempt is an owner of its own, so a retry finds what an earlier attempt left in doubt, and does not go on. */
export function attemptsLedger(ledger: Ledger): AttemptsLedger {
  return {
    claim: (effect, ttlMs) => ledger.claim({ ...callOf(effect), lease: effect.lease }, ttlMs),
    complete: async (effect, result) => void (await ledger.complete(callOf(effect), result)),
    fail: async (effect, reason) => void (await ledger.fail(callOf(effect), reason)),
  };
}

function callOf({ scope, key, lease, attempt }: AttemptsEffect): OwnersCall {
  return { scope, key, owner: ownerOfAttempt(lease.jobId, attempt), actor: `route ${lease.route}` };
}
