import type { Lease } from "./job.ts";
import type { Json } from "./json.ts";
import type { EffectName } from "./ledger/effect.ts";

/** The name of the journal note that summarises a local flow's runs. No other part of a journal is ever shown. */
export const RUNS_NOTE = "runs";

/**
 * A journal is what a target writes down as it works, so that any node can resume the work. A job that is reprocessed
 * keeps its journal. A journal may hold secure data, and is deleted with its event's payload. Each method rejects with
 * a problem if the store is out of reach, and can then be called again.
 */
export interface Journals {
  read(lease: Lease): Promise<{ entries: string[]; notes: Map<string, string> }>;
  /** `number` is the entry's index, from 0. Refused with the problem `lease-lost` unless the lease is still held. */
  append(lease: Lease, number: number, entry: string): Promise<void>;
  /** Writing a note needs no lease: what has happened must be recorded in any case. */
  note(lease: Lease, name: string, text: string): Promise<void>;
}

export interface RunEffect extends EffectName {
  /** The id of the local flow's run, which stays the same across attempts, nodes and reprocessing. */
  owner: string;
  lease: Lease;
}

/** `reserved`: the caller may cause the effect. `in-doubt`: it was reserved before, and no outcome was recorded. */
export type Reservation = { status: "reserved" | "in-doubt" | "done"; result: Json };

/**
 * The ledger as a local flow uses it. A method rejects with a problem if it is refused or the store is out of reach.
 */
export interface RunLedger {
  reserve(effect: RunEffect, ttlMs: number): Promise<Reservation>;
  complete(effect: RunEffect): Promise<void>;
  fail(effect: RunEffect, reason: string): Promise<void>;
}
