import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../../core/clock.ts";
import { DEFAULT_START } from "../../flows/drill/drill.ts";

/** Group commit uses the event loop, not a clock. The service counts as idle after this many turns with no commit. */
const QUIET_TURNS = 3;
/** Enough timers for a job that waits a week, since the worker looks at a waiting job every minute. */
const MAX_STEPS = 12_000;

/** The virtual time of one play. It passes only while the service is idle, straight from one timer to the next. */
export class PlayClock implements Clock {
  #elapsed = 0;
  #quietTurns = 0;
  /** Sorted with the earliest timer last. */
  #timers: { at: number; callback(): void }[] = [];

  now(): number {
    return DEFAULT_START + this.#elapsed;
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

  /** The clock of one simulated process, whose timers no longer fire once `life` is aborted. */
  during(life: AbortSignal): Clock {
    return {
      now: () => this.now(),
      elapsed: () => this.elapsed(),
      after: (delayMs, callback) => this.after(delayMs, () => life.aborted || callback()),
    };
  }

  /** Keeps time from passing, because the service is at work. */
  hold(): void {
    this.#quietTurns = 0;
  }

  /** Fires the timers in their order, until none is left or the limit of steps is reached. */
  async run(): Promise<void> {
    for (let step = 0; step < MAX_STEPS; step++) {
      for (this.hold(); this.#quietTurns < QUIET_TURNS; this.#quietTurns++) await nextTurn();
      const timer = this.#timers.pop();
      if (!timer) return;
      this.#elapsed = timer.at;
      timer.callback();
    }
  }
}
