import type { RunsEffect, RunsLedger } from "../../core/journal.ts";
import type { Ledger, OwnersCall } from "./ledger.ts";

/** No result is kept here: a reply may be secure, and the ledger is shown to operators. */
export function runsLedger(ledger: Ledger): RunsLedger {
  return {
    reserve: (effect, ttlMs) => ledger.reserve({ ...callOf(effect), lease: effect.lease }, ttlMs),
    complete: async (effect) => void (await ledger.complete(callOf(effect))),
    fail: async (effect, reason) => void (await ledger.fail(callOf(effect), reason)),
  };
}

function callOf({ scope, key, owner, lease }: RunsEffect): OwnersCall {
  return { scope, key, owner, actor: `route ${lease.route}` };
}
