import type { Deed } from "../core/audit.ts";
import type { EffectName } from "../core/effect.ts";
import type { Lease } from "../core/job.ts";
import type { Reservation } from "../core/journal.ts";
import { type Json, writeJson } from "../core/json.ts";
import { readJson } from "../core/json-reader.ts";
import type { LedgerRecords } from "../store/effects/index.ts";
import { resultTooLarge } from "./problems.ts";
import * as rules from "./rules.ts";

const MAX_RESULT_BYTES = 256 * 2 ** 10;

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

  async claim(call: OwnersCall, ttlMs: number): Promise<Answer<rules.ClaimStatus>> {
    const { effect, now } = await this.#records.change(call, (found) => rules.claim(found, call.owner, ttlMs));
    return { status: rules.claimStatus(effect, call.owner, now), result: readResult(effect.result) };
  }

  /** As `claim`, for an owner that may have forgotten its own claim: that one is in doubt too. */
  async reserve(call: OwnersCall, ttlMs: number): Promise<Reservation> {
    let isNew = false;
    const { effect } = await this.#records.change(call, (found) => {
      const change = rules.claim(found, call.owner, ttlMs);
      isNew = change !== null;
      return change;
    });
    const earlier = effect.status === "done" ? "done" : "in-doubt";
    return { status: isNew ? "reserved" : earlier, result: readResult(effect.result) };
  }

  async extend(call: OwnersCall, ttlMs: number): Promise<Answer<"claimed">> {
    await this.#records.change(call, (found) => rules.extend(found, call.owner, ttlMs));
    return { status: "claimed", result: null };
  }

  /** Answers with the result that is kept, which is the first. */
  async complete(call: OwnersCall, result?: Json): Promise<Answer<"done">> {
    const text = writeResult(result);
    const { effect } = await this.#records.change(call, (found) => rules.complete(found, call.owner, text));
    return { status: "done", result: readResult(effect.result) };
  }

  async fail(call: OwnersCall, reason?: string): Promise<Answer<"failed">> {
    await this.#records.change({ ...call, reason }, (found) => rules.fail(found, call.owner));
    return { status: "failed", result: null };
  }

  async settle(call: OperatorsCall): Promise<Answer<"done" | "failed">> {
    const { scope, key, status, owner, expiresAt, actor, reason } = call;
    const finding = { status, owner, expiresAt, result: writeResult(call.result) };
    const deed: Deed = { actor, action: "settle-effect", reason, selection: { scope, key, status } };
    const { effect } = await this.#records.changeByPast({ ...call, deed }, (found, past) =>
      rules.settle(found, past, finding),
    );
    return { status, result: readResult(effect.result) };
  }
}

export function readResult(text: string | null): Json {
  return text === null ? null : readJson(text);
}

function writeResult(result: Json = null): string | null {
  if (result === null) return null;
  const text = writeJson(result);
  if (Buffer.byteLength(text) > MAX_RESULT_BYTES) throw resultTooLarge(MAX_RESULT_BYTES);
  return text;
}
