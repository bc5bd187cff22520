import type { Lease } from "./job.ts";
import type { Json } from "./json.ts";
import type { EffectName } from "./ledger/effect.ts";

/** The journal's note in which a target summarises its runs. It is the only part of a journal that is ever shown. */
export const RUNS_NOTE = "runs";

/**
 * A journal is what a target writes down as it works, so that any node can resume the work. A job that is reprocessed
 * keeps its journal. A journal may hold secure data, and is deleted with its event's payload. Each method rejects with
 * a problem if the store is out of reach, and can then be called again.
 */
export interface Journals {
  read(lease: Lease): Promise<{ entries: string[]; notes: Map<string, string> }>;
  /** Entries count from 0. Refused with the problem `lease-lost` unless the lease is still held. */
  append(lease: Lease, number: number, entry: string): Promise<void>;
  /** Writing a note needs no lease: what has happened must be recorded in any case. */
  note(lease: Lease, name: string, text: string): Promise<void>;
}

export interface RunEffect extends EffectName {
  /** The run's id, which outlasts attempts, nodes and reprocessing. */
  owner: string;
  lease: Lease;
}

/** `in-doubt`: the effect was reserved before, and nobody has said how it ended. */
export type Reservation = { status: "reserved" | "in-doubt" | "done"; result: Json };

/** The ledger as a run with a journal sees it. Its methods reject as those of `AttemptLedger` do. */
export interface RunLedger {
  reserve(effect: RunEffect, ttlMs: number): Promise<Reservation>;
  complete(effect: RunEffect): Promise<void>;
  fail(effect: RunEffect, reason: string): Promise<void>;
}
