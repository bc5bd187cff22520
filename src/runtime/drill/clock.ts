import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../../core/clock.ts";

const START = Date.UTC(2026, 0, 5, 9);
/** Group commit waits for the event loop and not for a clock. It is idle once this many turns have seen no commit. */
const QUIET_TURNS = 3;
/** Enough for a job that waits a week, since the worker looks at it again every minute. */
const MOST_STEPS = 12_000;

/** The time of one play. It passes only while the service is idle, straight from one timer to the next. */
export class PlayClock implements Clock {
  #elapsed = 0;
  #quietTurns = 0;
  /** The earliest is last. */
  #timers: { at: number; callback(): void }[] = [];

  now(): number {
    return START + this.#elapsed;
  }

  elapsed(): number {
    return this.#elapsed;
  }

  after(delayMs: number, callback: () => void): () => void {
    const timer = { at: this.#elapsed + Math.max(1, Math.ceil(delayMs)), callback };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      this.#timers = this.#timers.filter((other) => other !== timer);
    };
  }

  /** The clock of one process, which hears nothing more once `life` is aborted. */
  during(life: AbortSignal): Clock {
    return {
      now: () => this.now(),
      elapsed: () => this.elapsed(),
      after: (delayMs, callback) => this.after(delayMs, () => life.aborted || callback()),
    };
  }

  /** Says that the service is at work. */
  hold(): void {
    this.#quietTurns = 0;
  }

  /** Until no timer is left, or the steps are spent. */
  async run(): Promise<void> {
    for (let step = 0; step < MOST_STEPS; step++) {
      for (this.hold(); this.#quietTurns < QUIET_TURNS; this.#quietTurns++) await nextTurn();
      const timer = this.#timers.pop();
      if (!timer) return;
      this.#elapsed = timer.at;
      timer.callback();
    }
  }
}
