import type { Lease } from "../job.ts";
import type { Reservation } from "../journal.ts";
import { type Json, writeJson } from "../json.ts";
import { readJson } from "../json-reader.ts";
import { Problem } from "../problem.ts";
import { writeSize } from "../settings.ts";
import { type Effect, type EffectName, type EffectStatus, statusAt } from "./effect.ts";
import type { LedgerStep } from "./rules.ts";

const MAX_RESULT_BYTES = 256 * 2 ** 10;

type ClaimStatus = "claimed" | Exclude<EffectStatus, "failed">;

export interface OwnerCall extends EffectName {
  /** The id of the run or attempt that is calling. */
  owner: string;
  /** Who is calling, for the effect's history, such as the name of an API token. */
  actor: string;
  lease?: Lease;
}

export interface LedgerReply<Status> {
  status: Status;
  /** Null unless the effect is done. */
  result: Json;
}

export interface LedgerCall extends EffectName {
  actor: string;
  reason?: string | undefined;
  /** If set, the call is refused once this lease is lost. */
  lease?: Lease | undefined;
  step: LedgerStep;
}

export interface LedgerAnswer {
  /** The effect after the call. */
  effect: Effect;
  isChanged: boolean;
  now: number;
}

/** Where effects are kept: in the store or, for a drill, in memory. */
interface EffectWriter {
  change(call: LedgerCall): Promise<LedgerAnswer>;
}

/**
 * Claims effects in the ledger and records how they ended. Every call is safe to repeat, since flows retry their
 * actions.
 */
export class EffectClaims {
  readonly #writer: EffectWriter;

  constructor(writer: EffectWriter) {
    this.#writer = writer;
  }

  /**
   * `claimed` tells the caller to cause the effect. Once the claim has expired, even its owner gets `outcome-unknown`,
   * since the owner may have caused the effect already.
   */
  async claim(call: OwnerCall, ttlMs: number): Promise<LedgerReply<ClaimStatus>> {
    const { effect, now } = await this.#change(call, { to: "claim", owner: call.owner, ttlMs });
    const status = statusAt(effect, now);
    const result = readResult(effect.result);
    if (status === "done" || status === "outcome-unknown") return { status, result };
    return { status: effect.owner === call.owner ? "claimed" : "in-progress", result };
  }

  /**
   * Like `claim`, but the owner's own earlier claim counts as in doubt too: after a crash, a run does not know whether
   * it acted on that claim.
   */
  async reserve(call: OwnerCall, ttlMs: number): Promise<Reservation> {
    const { effect, isChanged } = await this.#change(call, { to: "claim", owner: call.owner, ttlMs });
    const earlier = effect.status === "done" ? "done" : "in-doubt";
    return { status: isChanged ? "reserved" : earlier, result: readResult(effect.result) };
  }

  async extend(call: OwnerCall, ttlMs: number): Promise<LedgerReply<"claimed">> {
    await this.#change(call, { to: "extend", owner: call.owner, ttlMs });
    return { status: "claimed", result: null };
  }

  /** If the effect was completed before, the earlier result is kept and returned. */
  async complete(call: OwnerCall, result?: Json): Promise<LedgerReply<"done">> {
    const { effect } = await this.#change(call, { to: "complete", owner: call.owner, result: writeResult(result) });
    return { status: "done", result: readResult(effect.result) };
  }

  async fail(call: OwnerCall, reason?: string): Promise<LedgerReply<"failed">> {
    await this.#change(call, { to: "fail", owner: call.owner }, reason);
    return { status: "failed", result: null };
  }

  #change({ scope, key, actor, lease }: OwnerCall, step: LedgerStep, reason?: string): Promise<LedgerAnswer> {
    // Callers often pass a whole job, with its event, as the lease. Only the lease's own fields go to the store.
    const bareLease = lease && { jobId: lease.jobId, route: lease.route, token: lease.token };
    return this.#writer.change({ scope, key, actor, reason, lease: bareLease, step });
  }
}

export function readResult(text: string | null): Json {
  return text === null ? null : readJson(text);
}

export function writeResult(result: Json = null): string | null {
  if (result === null) return null;
  const text = writeJson(result);
  if (Buffer.byteLength(text) <= MAX_RESULT_BYTES) return text;
  throw new Problem({
    code: "result-too-large",
    status: 413,
    problem: `The result is larger than the limit of ${writeSize(MAX_RESULT_BYTES)}. Nothing was changed.`,
    mend: "Send it again with an id or a link in place of the content.",
  });
}
