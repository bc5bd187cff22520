// What each call to the ledger does to an effect. The store and the drill both apply these rules.

import { Problem } from "../problem.ts";
import { type Effect, type EffectAction, type EffectHistorySummary, type EffectStatus, statusAt } from "./effect.ts";

export type LedgerStep =
  | { to: "claim" | "extend"; owner: string; ttlMs: number }
  | { to: "complete"; owner: string; result: string | null }
  | { to: "fail"; owner: string }
  | { to: "settle"; verdict: OperatorVerdict; past: EffectHistorySummary | undefined };

/** An operator's statement of how a claimed effect really ended. */
export interface OperatorVerdict {
  status: "done" | "failed";
  result: string | null;
  /** The owner whose claim the operator looked into. */
  owner: string | undefined;
  /**
   * The claim's expiry as the operator saw it. It identifies the claim, since extending or claiming again changes it.
   */
  expiresAt: number | undefined;
}

interface LedgerState {
  /** Undefined if the key has never been claimed. */
  effect: Effect | undefined;
  /** The last entry of the effect's history for this owner, even if another owner has claimed the effect since. */
  lastActionOf(owner: string): EffectAction | null;
  now: number;
}

interface EffectChange {
  action: EffectAction;
  effect: Effect;
}

/** Gives the effect after the step and, if the step changed it, the action to record. Throws a refusal as a problem. */
export function applyStep(state: LedgerState, step: LedgerStep): { effect: Effect; action?: EffectAction } {
  const change = changeFor(state, step);
  if (change) return change;
  if (!state.effect) throw neverClaimed();
  return { effect: state.effect };
}

function changeFor(state: LedgerState, step: LedgerStep): EffectChange | null {
  switch (step.to) {
    case "claim":
      return claim(state, step.owner, step.ttlMs);
    case "extend":
      return extend(state, step.owner, step.ttlMs);
    case "complete":
      return complete(state, step.owner, step.result);
    case "fail":
      return fail(state, step.owner);
    case "settle":
      return settle(state, step.past, step.verdict);
  }
}

function claim({ effect, now }: LedgerState, owner: string, ttlMs: number): EffectChange | null {
  if (effect && effect.status !== "failed") return null;
  return {
    action: "claimed",
    effect: { status: "in-progress", owner, result: null, claimedAt: now, expiresAt: now + ttlMs },
  };
}

/** Never shortens a claim, so repeats may arrive in any order. */
function extend(state: LedgerState, owner: string, ttlMs: number): EffectChange | null {
  const effect = ownedBy(owner, state);
  if (effect.status !== "in-progress") throw alreadyEnded(effect.status);
  const expiresAt = state.now + ttlMs;
  return expiresAt > effect.expiresAt ? { action: "extended", effect: { ...effect, expiresAt } } : null;
}

/**
 * The owner may complete an effect that an operator settled as failed. Otherwise its key would stay free, and the
 * effect could be caused again.
 */
function complete(state: LedgerState, owner: string, result: string | null): EffectChange | null {
  // Read before `ownedBy` can throw. On PostgreSQL a rule first runs without data, only to collect the queries that it
  // needs.
  const lastAction = state.lastActionOf(owner);
  const effect = ownedBy(owner, state);
  if (effect.status === "done") return null;
  if (lastAction === "failed") throw alreadyEnded("failed");
  return { action: "completed", effect: { ...effect, status: "done", result } };
}

function fail(state: LedgerState, owner: string): EffectChange | null {
  // A repeated `fail` is recognised before the owner is checked, since another owner may have claimed the freed key by
  // then.
  const lastAction = state.lastActionOf(owner);
  if (lastAction === "failed" || lastAction === "settled-failed") return null;
  const effect = ownedBy(owner, state);
  if (effect.status !== "in-progress") throw alreadyEnded(effect.status);
  return { action: "failed", effect: { ...effect, status: "failed" } };
}

/** Settles only the claim that the operator saw. A verdict that could be about an earlier claim is refused. */
function settle(
  state: LedgerState,
  past: EffectHistorySummary | undefined,
  verdict: OperatorVerdict,
): EffectChange | null {
  const { status, result, owner, expiresAt } = verdict;
  const { effect, now } = state;
  if (!effect || !past) throw neverClaimed();
  const isSameOwner = effect.owner === (owner ?? effect.owner);
  if (expiresAt !== undefined && !(isSameOwner && effect.expiresAt === expiresAt)) throw claimChanged(past.latest);
  if (!isSameOwner) throw notTheOwner();
  if (effect.status === status && effect.result === result) return null;

  if (expiresAt === undefined) refuseIfUnclear(statusAt(effect, now), past, owner);
  else if (effect.status !== "in-progress") throw claimChanged(past.latest);
  return { action: `settled-${status}`, effect: { ...effect, status, result } };
}

/** For a verdict without `expiresAt`: throws unless there is only one claim that the operator can have meant. */
function refuseIfUnclear(status: EffectStatus, past: EffectHistorySummary, owner: string | undefined): void {
  if (status === "done") throw alreadyEnded("done");
  if (status === "in-progress" && owner === undefined) throw stillRunning();
  if (status === "in-progress" && past.ownersClaims > 1) throw claimUnclear(past.latest);
  if (status === "outcome-unknown" && past.wasInDoubt) throw claimUnclear(past.latest);
}

function ownedBy(owner: string, { effect }: LedgerState): Effect {
  if (!effect) throw neverClaimed();
  if (effect.owner !== owner) throw notTheOwner();
  return effect;
}

function neverClaimed(): Problem {
  return conflict("not-claimed", "This key has never been claimed in this scope.", "Check both: case counts.");
}

function notTheOwner(): Problem {
  return conflict(
    "not-the-owner",
    "Another owner has claimed this effect.",
    "Give the same owner as in the claim, and go ahead only if the claim's status was claimed.",
  );
}

function alreadyEnded(status: "done" | "failed"): Problem {
  return status === "done"
    ? conflict("already-done", "This effect is done, which is final.", "To do it again, use a new key.")
    : conflict("already-failed", "This claim has failed, and its key is free.", "Claim it again before going ahead.");
}

function stillRunning(): Problem {
  return conflict(
    "claim-running",
    "This claim has not run out, so its owner may still be at work.",
    "Wait, or name the owner if you know that its run has ended.",
  );
}

function claimChanged(latest: EffectHistorySummary["latest"]): Problem {
  return conflict(
    "claim-changed",
    `This is no longer the claim that you saw. ${describeLatest(latest)}`,
    "Look at it again.",
  );
}

function claimUnclear(latest: EffectHistorySummary["latest"]): Problem {
  return conflict(
    "claim-changed",
    `This may not be the claim that you saw. ${describeLatest(latest)}`,
    "Look at it again, and give its expiresAt (--expires-at) to say which claim you mean.",
  );
}

const PAST_TENSE: Record<EffectAction, string> = {
  claimed: "claimed",
  extended: "extended",
  completed: "completed",
  failed: "given up",
  "settled-done": "settled as done",
  "settled-failed": "settled as failed",
};

function describeLatest({ action, actor, at }: EffectHistorySummary["latest"]): string {
  return `It was ${PAST_TENSE[action]} by ${actor} at ${new Date(at).toISOString()}.`;
}

/**
 * The text must not quote a key or a result, which come from payloads, nor an owner: whoever knows the owner's name can
 * end its claim.
 */
function conflict(code: string, cause: string, mend: string): Problem {
  return new Problem({ code, status: 409, problem: `${cause} Nothing was changed.`, mend });
}
