// The ledger as the service uses it: claims on effects, operators' settlements of effects in doubt, and the narrower
// interfaces that targets are given.
import type { AuditedAction } from "../core/audit.ts";
import type { RunEffect, RunLedger } from "../core/journal.ts";
import type { Json } from "../core/json.ts";
import { EffectClaims, type LedgerReply, type OwnerCall, readResult, writeResult } from "../core/ledger/claims.ts";
import { type AttemptEffect, type AttemptLedger, type EffectName, ownerOfAttempt } from "../core/ledger/effect.ts";
import type { LedgerRecords } from "../store/effects.ts";

interface OperatorSettlement extends EffectName {
  status: "done" | "failed";
  result?: Json;
  owner?: string;
  expiresAt?: number;
  actor: string;
  reason: string;
}

export class Ledger extends EffectClaims {
  readonly #records: LedgerRecords;

  constructor(records: LedgerRecords) {
    super(records);
    this.#records = records;
  }

  async settle(call: OperatorSettlement): Promise<LedgerReply<"done" | "failed">> {
    const { scope, key, status, owner, expiresAt, actor, reason } = call;
    const verdict = { status, owner, expiresAt, result: writeResult(call.result) };
    const audit: AuditedAction = { actor, action: "settle-effect", reason, selection: { scope, key, status } };
    const { effect } = await this.#records.settle({ scope, key }, verdict, audit);
    return { status, result: readResult(effect.result) };
  }
}

/**
 * The ledger for a handler's attempts. Each attempt is a separate owner, so a retry cannot claim an effect that an
 * earlier attempt left in doubt.
 */
export function attemptLedger(claims: EffectClaims): AttemptLedger {
  const callOf = (effect: AttemptEffect) =>
    ownerCall({ ...effect, owner: ownerOfAttempt(effect.lease.jobId, effect.attempt) });
  return {
    claim: (effect, ttlMs) => claims.claim({ ...callOf(effect), lease: effect.lease }, ttlMs),
    complete: async (effect, result) => void (await claims.complete(callOf(effect), result)),
    fail: async (effect, reason) => void (await claims.fail(callOf(effect), reason)),
  };
}

/**
 * The ledger for a local flow's runs. It stores no result: an action's reply may be marked as secure, and operators can
 * read the ledger.
 */
export function runLedger(claims: EffectClaims): RunLedger {
  return {
    reserve: (effect, ttlMs) => claims.reserve({ ...ownerCall(effect), lease: effect.lease }, ttlMs),
    complete: async (effect) => void (await claims.complete(ownerCall(effect))),
    fail: async (effect, reason) => void (await claims.fail(ownerCall(effect), reason)),
  };
}

function ownerCall({ scope, key, owner, lease }: RunEffect): OwnerCall {
  return { scope, key, owner, actor: `route ${lease.route}` };
}
