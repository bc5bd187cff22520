import type { Engine } from "../../engine.ts";
import { type EventUsage, readEventUsage, removePayloads } from "../payloads.ts";
import { clearHistory } from "./history.ts";
import { clearAudit, clearEffects } from "./logs.ts";
import { clearLingeringKeys, clearSubjects, type SubjectPlace } from "./memories.ts";
import { type DeferredRow, type Period, sweepBatch } from "./walk.ts";

/** Each method removes one small batch of what is due, and says whether there may be more. */
export class Retention {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  payloads(period: Period): Promise<boolean> {
    const clear = (seqs: number[]) => this.#clearPayloads(seqs, period);
    return sweepBatch(this.#engine, { name: "payloads", table: "events", clear }, period);
  }

  /** `dedupeOf` says for how long a source's event ids have to be known. */
  history(period: Period, dedupeOf: (source: string) => number): Promise<boolean> {
    const clear = (seqs: number[]) => clearHistory(this.#engine, seqs, period, dedupeOf);
    return sweepBatch(this.#engine, { name: "history", table: "events", clear }, period);
  }

  keys(now: number): Promise<boolean> {
    return clearLingeringKeys(this.#engine, now);
  }

  audit(period: Period): Promise<boolean> {
    const clear = (ids: number[]) => clearAudit(this.#engine, ids, period);
    return sweepBatch(this.#engine, { name: "audit", table: "audit", clear }, period);
  }

  effects(period: Period): Promise<boolean> {
    const clear = (ids: number[]) => clearEffects(this.#engine, ids, period);
    return sweepBatch(this.#engine, { name: "effects", table: "effect_history", clear }, period);
  }

  /** Subjects are in no order of time, so they are gone through in passes. This gives the place to go on from. */
  subjects(period: Period, after: SubjectPlace = { route: "", subject: "" }): Promise<SubjectPlace | undefined> {
    return clearSubjects(this.#engine, after, period);
  }

  async #clearPayloads(seqs: number[], { now, cutoff }: Period): Promise<DeferredRow[]> {
    const events = await readEventUsage(this.#engine.sql, seqs);
    const sinceOf = (event: EventUsage) => (event.isNeeded ? now : event.changedAt);
    const due = events.filter((event) => sinceOf(event) <= cutoff);
    await removePayloads(this.#engine, due, "expired");
    return events.map((event) => ({ id: event.seq, since: sinceOf(event) })).filter(({ since }) => since > cutoff);
  }
}
