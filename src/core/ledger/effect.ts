import type { Lease } from "../job.ts";
import type { Json } from "../json.ts";

export const EFFECT_STATUSES = ["in-progress", "done", "failed", "outcome-unknown"] as const;
export type EffectStatus = (typeof EFFECT_STATUSES)[number];

/** What an effect's history records. An operator's decisions begin with `settled`. */
export const EFFECT_ACTIONS = ["claimed", "extended", "completed", "failed", "settled-done", "settled-failed"] as const;
export type EffectAction = (typeof EFFECT_ACTIONS)[number];

export interface EffectName {
  scope: string;
  key: string;
}

/** A side effect, as its latest claim left it. */
export interface Effect {
  /** Nothing is written when a claim expires, so read the status through `statusAt`. */
  status: Exclude<EffectStatus, "outcome-unknown">;
  owner: string;
  /** JSON, as text. */
  result: string | null;
  claimedAt: number;
  expiresAt: number;
}

/** Facts from an effect's history, which show whether an operator's verdict could be about an earlier claim. */
export interface EffectHistorySummary {
  /** How many times the owner named in the verdict has claimed the effect or extended a claim. */
  ownersClaims: number;
  /** Whether the effect has been in doubt before. If the verdict names an owner, only that owner's claims count. */
  wasInDoubt: boolean;
  latest: { action: EffectAction; actor: string; at: number };
}

/** One attempt at a job, as the owner of an effect. */
export interface AttemptEffect extends EffectName {
  lease: Lease;
  attempt: number;
}

/** The ledger as a target sees it. Each method rejects with a problem if it is refused or the store is out of reach. */
export interface AttemptLedger {
  /** Refused with the problem `lease-lost` unless the attempt still holds its lease. */
  claim(
    effect: AttemptEffect,
    ttlMs: number,
  ): Promise<{ status: "claimed" | Exclude<EffectStatus, "failed">; result: Json }>;
  /** `complete` and `fail` need no lease: what has happened must be recorded in any case. */
  complete(effect: AttemptEffect, result: Json): Promise<void>;
  fail(effect: AttemptEffect, reason: string): Promise<void>;
}

export function ownerOfAttempt(jobId: number, attempt: number): string {
  return `job ${jobId}, attempt ${attempt}`;
}

export function statusAt({ status, expiresAt }: Pick<Effect, "status" | "expiresAt">, now: number): EffectStatus {
  return status === "in-progress" && expiresAt <= now ? "outcome-unknown" : status;
}
