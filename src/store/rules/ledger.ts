// Applies the ledger's rules to a draft, and records each change in the effect's history.

import type { LedgerAnswer, LedgerCall } from "../../core/ledger/claims.ts";
import { type Effect, type EffectAction, type EffectName, statusAt } from "../../core/ledger/effect.ts";
import { applyStep } from "../../core/ledger/rules.ts";
import type { Draft } from "../commit/draft.ts";
import { QUERIES } from "../commit/queries.ts";
import { leaseLost } from "../problems.ts";
import { hasValidLease } from "./leases.ts";

export function changeEffect(draft: Draft, call: LedgerCall): LedgerAnswer {
  const { scope, key, actor, reason, lease } = call;
  const { now } = draft;
  const before = readEffect(draft, call);
  if (lease && !hasValidLease(draft, lease)) throw leaseLost();
  const lastActionOf = (owner: string) => lastAction(draft, call, owner);
  const { action, effect } = applyStep({ effect: before, lastActionOf, now }, call.step);
  if (!action) return { effect, isChanged: false, now };

  const { status, owner, result, claimedAt: claimed_at, expiresAt: expires_at } = effect;
  draft.rows.put("effects", { scope, key, status, owner, result, claimed_at, expires_at, updated_at: now });
  const was_in_doubt = before && statusAt(before, now) === "outcome-unknown" ? 1 : null;
  const entry = { scope, key, at: now, action, owner, actor, detail: reason ?? null, was_in_doubt };
  draft.rows.write("insert", "effect_history", entry);
  draft.effectActions.set(JSON.stringify([scope, key, owner]), action);
  return { effect, isChanged: true, now };
}

function readEffect({ rows }: Draft, { scope, key }: EffectName): Effect | undefined {
  const row = rows.get("effects", scope, key);
  if (!row) return undefined;
  return {
    status: row.status,
    owner: row.owner,
    result: row.result,
    claimedAt: row.claimed_at,
    expiresAt: row.expires_at,
  };
}

function lastAction(draft: Draft, { scope, key }: EffectName, owner: string): EffectAction | null {
  const added = draft.effectActions.get(JSON.stringify([scope, key, owner]));
  return added ?? (draft.read(QUERIES.lastAction, scope, key, owner)[0]?.action as EffectAction | undefined) ?? null;
}
