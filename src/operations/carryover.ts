import { randomUUID } from "node:crypto";
import type { SubjectPlace } from "../store/upkeep/index.ts";

export interface PeriodicTaskState {
  /** The name under which this node holds the duty. */
  holder: string;
  /** By the clock's `elapsed`: when the wait for the next round began. */
  waitingSince?: number;
}

/** What background work keeps across reloads. Otherwise, frequent reloads would put it off for ever. */
export class Carryover {
  /** How far retention's pass through the subjects has come. */
  subjectPlace: SubjectPlace | undefined;
  /** Since when this node has reached the store without a break, and so other nodes could have too. */
  inTouchSince: number | undefined;
  readonly #rounds = new Map<string, PeriodicTaskState>();

  rounds(name: string): PeriodicTaskState {
    const state = this.#rounds.get(name) ?? { holder: randomUUID() };
    this.#rounds.set(name, state);
    return state;
  }
}
