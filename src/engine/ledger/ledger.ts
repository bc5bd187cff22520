import type { Deed } from "../../core/audit.ts";
import { type EffectName, type EffectStatus, statusAt } from "../../core/effect.ts";
import type { Lease } from "../../core/job.ts";
import type { Reservation } from "../../core/journal.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import type { LedgerAnswer, LedgerCall, LedgerRecords } from "../../store/effects/index.ts";

const MAX_RESULT_BYTES = 256 * 2 ** 10;

export type ClaimStatus = "claimed" | Exclude<EffectStatus, "failed">;

export interface OwnersCall extends EffectName {
  /** One run's id. */
  owner: string;
  /** The name of the token that was used. */
  actor: string;
  lease?: Lease;
}

export interface OperatorsCall extends EffectName {
  status: "done" | "failed";
  result?: Json;
  owner?: string;
  expiresAt?: number;
  actor: string;
  reason: string;
}

export interface Answer<Status> {
  status: Status;
  /** Null unless the effect is done. */
  result: Json;
}

/** Reserves side effects and records how they ended. Flows retry their own actions, so every call can be repeated. */
export class Ledger {
  readonly #records: LedgerRecords;

  constructor(records: LedgerRecords) {
    this.#records = records;
  }

  /** `claimed` means "go ahead". An owner whose claim has run out may have gone ahead already, and is not told again. */
  async claim(call: OwnersCall, ttlMs: number): Promise<Answer<ClaimStatus>> {
    const { effect, now } = await this.#change(call, { to: "claim", owner: call.owner, ttlMs });
    const status = statusAt(effect, now);
    const result = readResult(effect.result);
    if (status === "done" || status === "outcome-unknown") return { status, result };
    return { status: effect.owner === call.owner ? "claimed" : "in-progress", result };
  }

  /** As `claim`, for an owner that may have forgotten its own claim: that one is in doubt too. */
  async reserve(call: OwnersCall, ttlMs: number): Promise<Reservation> {
    const { effect, isChanged } = await this.#change(call, { to: "claim", owner: call.owner, ttlMs });
    const earlier = effect.status === "done" ? "done" : "in-doubt";
    return { status: isChanged ? "reserved" : earlier, result: readResult(effect.result) };
  }

  async extend(call: OwnersCall, ttlMs: number): Promise<Answer<"claimed">> {
    await this.#change(call, { to: "extend", owner: call.owner, ttlMs });
    return { status: "claimed", result: null };
  }

  /** Answers with the result that is kept, which is the first. */
  async complete(call: OwnersCall, result?: Json): Promise<Answer<"done">> {
    const { effect } = await this.#change(call, { to: "complete", owner: call.owner, result: writeResult(result) });
    return { status: "done", result: readResult(effect.result) };
  }

  async fail(call: OwnersCall, reason?: string): Promise<Answer<"failed">> {
    await this.#change(call, { to: "fail", owner: call.owner }, reason);
    return { status: "failed", result: null };
  }

  async settle(call: OperatorsCall): Promise<Answer<"done" | "failed">> {
    const { scope, key, status, owner, expiresAt, actor, reason } = call;
    const finding = { status, owner, expiresAt, result: writeResult(call.result) };
    const deed: Deed = { actor, action: "settle-effect", reason, selection: { scope, key, status } };
    const { effect } = await this.#records.settle({ scope, key }, finding, deed);
    return { status, result: readResult(effect.result) };
  }

  #change({ scope, key, actor, lease }: OwnersCall, step: LedgerCall["step"], reason?: string): Promise<LedgerAnswer> {
    // A lease is often a whole job, with its event.
    const bareLease = lease && { jobId: lease.jobId, route: lease.route, token: lease.token };
    return this.#records.change({ scope, key, actor, reason, lease: bareLease, step });
  }
}

export function readResult(text: string | null): Json {
  return text === null ? null : readJson(text);
}

function writeResult(result: Json = null): string | null {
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
