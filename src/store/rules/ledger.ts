// The ledger's rules. Each gives the change that a call makes, or null if it makes none. A refusal is thrown.
import {
  type Effect,
  type EffectAction,
  type EffectChange,
  type EffectName,
  type EffectPast,
  type EffectStatus,
  type Situation,
  statusAt,
} from "../../core/effect.ts";
import type { Lease } from "../../core/job.ts";
import type { Draft } from "../commit/draft.ts";
import { LOOKUPS } from "../commit/lookups.ts";
import { leaseLost } from "../problems.ts";
import { isRunning } from "./leases.ts";
import {
  alreadyEnded,
  claimChanged,
  claimUnclear,
  neverClaimed,
  notTheOwner,
  stillRunning,
} from "./ledger-problems.ts";

export interface LedgerCall extends EffectName {
  actor: string;
  reason?: string | undefined;
  /** The call is refused unless this still runs. */
  lease?: Lease | undefined;
  step:
    | { to: "claim" | "extend"; owner: string; ttlMs: number }
    | { to: "complete"; owner: string; result: string | null }
    | { to: "fail"; owner: string }
    | { to: "settle"; finding: Finding; past: EffectPast | undefined };
}

export interface LedgerAnswer {
  /** As the call leaves it. */
  effect: Effect;
  isChanged: boolean;
  now: number;
}

export interface Finding {
  status: "done" | "failed";
  result: string | null;
  /** The owner whose claim the operator looked into. */
  owner: string | undefined;
  /** The end of that claim, as the operator saw it. Extending the claim or claiming anew changes it. */
  expiresAt: number | undefined;
}

export function changeEffect(draft: Draft, call: LedgerCall): LedgerAnswer {
  const { scope, key, actor, reason, lease } = call;
  const { now } = draft;
  const before = readEffect(draft, call);
  if (lease && !isRunning(draft, lease)) throw leaseLost();
  const change = changeFor(draft, call, before);
  if (!change) {
    if (!before) throw neverClaimed();
    return { effect: before, isChanged: false, now };
  }

  const { action, effect } = change;
  const { status, owner, result, claimedAt: claimed_at, expiresAt: expires_at } = effect;
  draft.rows.put("effects", { scope, key, status, owner, result, claimed_at, expires_at, updated_at: now });
  const was_in_doubt = before && statusAt(before, now) === "outcome-unknown" ? 1 : null;
  const entry = { scope, key, at: now, action, owner, actor, detail: reason ?? null, was_in_doubt };
  draft.rows.write("insert", "effect_history", entry);
  draft.effectActions.set(JSON.stringify([scope, key, owner]), action);
  return { effect, isChanged: true, now };
}

function changeFor(draft: Draft, call: LedgerCall, effect: Effect | undefined): EffectChange | null {
  const { step } = call;
  const callersLastAction = step.to === "complete" || step.to === "fail" ? lastAction(draft, call, step.owner) : null;
  const situation = { effect, callersLastAction, now: draft.now };
  switch (step.to) {
    case "claim":
      return claim(situation, step.owner, step.ttlMs);
    case "extend":
      return extend(situation, step.owner, step.ttlMs);
    case "complete":
      return complete(situation, step.owner, step.result);
    case "fail":
      return fail(situation, step.owner);
    case "settle":
      return settle(situation, step.past, step.finding);
  }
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
  return added ?? (draft.read(LOOKUPS.lastAction, scope, key, owner)[0]?.action as EffectAction | undefined) ?? null;
}

function claim({ effect, now }: Situation, owner: string, ttlMs: number): EffectChange | null {
  if (effect && effect.status !== "failed") return null;
  return {
    action: "claimed",
    effect: { status: "in-progress", owner, result: null, claimedAt: now, expiresAt: now + ttlMs },
  };
}

/** Never shortens a claim, so repeats may arrive in any order. */
function extend(situation: Situation, owner: string, ttlMs: number): EffectChange | null {
  const effect = ownedBy(owner, situation);
  if (effect.status !== "in-progress") throw alreadyEnded(effect.status);
  const expiresAt = situation.now + ttlMs;
  return expiresAt > effect.expiresAt ? { action: "extended", effect: { ...effect, expiresAt } } : null;
}

/** An owner that did the work outranks an operator who took it for failed: left free, the key would be used again. */
function complete(situation: Situation, owner: string, result: string | null): EffectChange | null {
  const effect = ownedBy(owner, situation);
  if (effect.status === "done") return null;
  if (situation.callersLastAction === "failed") throw alreadyEnded("failed");
  return { action: "completed", effect: { ...effect, status: "done", result } };
}

function fail(situation: Situation, owner: string): EffectChange | null {
  // Before the check of the owner: by the time a repeat arrives, the freed key may be another's.
  if (situation.callersLastAction === "failed" || situation.callersLastAction === "settled-failed") return null;
  const effect = ownedBy(owner, situation);
  if (effect.status !== "in-progress") throw alreadyEnded(effect.status);
  return { action: "failed", effect: { ...effect, status: "failed" } };
}

/** Settles only the claim that the operator saw. A finding that could be about an earlier claim is refused. */
function settle(situation: Situation, past: EffectPast | undefined, finding: Finding): EffectChange | null {
  const { status, result, owner, expiresAt } = finding;
  const { effect, now } = situation;
  if (!effect || !past) throw neverClaimed();
  const isOwners = effect.owner === (owner ?? effect.owner);
  if (expiresAt !== undefined && !(isOwners && effect.expiresAt === expiresAt)) throw claimChanged(past.latest);
  if (!isOwners) throw notTheOwner();
  if (effect.status === status && effect.result === result) return null;

  if (expiresAt === undefined) refuseIfUnclear(statusAt(effect, now), past, owner);
  else if (effect.status !== "in-progress") throw claimChanged(past.latest);
  return { action: `settled-${status}`, effect: { ...effect, status, result } };
}

/** Without its `expiresAt`, a claim is settled only if there is no other that the operator can have meant. */
function refuseIfUnclear(status: EffectStatus, past: EffectPast, owner: string | undefined): void {
  if (status === "done") throw alreadyEnded("done");
  if (status === "in-progress" && owner === undefined) throw stillRunning();
  if (status === "in-progress" && past.ownersClaims > 1) throw claimUnclear(past.latest);
  if (status === "outcome-unknown" && past.wasInDoubt) throw claimUnclear(past.latest);
}

function ownedBy(owner: string, { effect }: Situation): Effect {
  if (!effect) throw neverClaimed();
  if (effect.owner !== owner) throw notTheOwner();
  return effect;
}
