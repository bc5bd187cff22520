import type { Outcome } from "../../core/job.ts";
import type { Pong } from "../../core/target.ts";
import { HOUR_MS } from "../../core/time-units.ts";

/**
 * The gap between two jobs that are risked, which doubles with each step. While a ping finds the target down, a job is
 * risked only in case the ping is wrong. While it finds it up, the last jobs' own payloads may have been at fault.
 */
const GAPS_MS = { down: { first: 60_000, most: 4 * HOUR_MS }, up: { first: 400, most: HOUR_MS } };

/** Decides when to send a real job to a target whose calls end in doubt. Times are those of `Clock.elapsed`. */
export class ProbeBackoff {
  #failedAt: number;
  #steps = 0;
  #lastAnswer: string | undefined;

  constructor(now: number) {
    this.#failedAt = now;
  }

  /** `pong` is undefined for a target that cannot be pinged. */
  isDue(pong: Pong | undefined, now: number): boolean {
    const hasChanged = this.#lastAnswer !== undefined && pong?.answer !== this.#lastAnswer;
    this.#lastAnswer = pong?.answer;
    if (!pong?.isDown && (hasChanged || this.#steps === 0)) return true;
    const { first, most } = GAPS_MS[pong?.isDown ? "down" : "up"];
    return now - this.#failedAt >= Math.min(first * 2 ** this.#steps, most);
  }

  /** Hears of a risked job that did not get through. */
  failed({ kind, status = 0, runId }: Outcome, now: number): void {
    this.#failedAt = now;
    if (kind !== "unknown") return;
    // A payload can make a server or a run fail, but hardly the gateway before them.
    this.#steps += status > 500 && runId === undefined ? 2 : 1;
  }
}
