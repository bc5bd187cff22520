import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../../core/clock.ts";
import { VirtualClock } from "../../core/virtual-clock.ts";
import { DEFAULT_START } from "../../flows/drill/drill.ts";

/**
 * The service counts as idle after this many iterations of the event loop with no commit. Commits are scheduled on the
 * event loop and not by timers, so the clock cannot see that one is pending.
 */
const IDLE_ITERATIONS = 3;
/** The most timers that a play fires. Enough for a job that waits a week, which the worker checks every minute. */
const MAX_TIMERS = 12_000;

/** The virtual time of one play. It passes only while the service is idle, straight from one timer to the next. */
export class PlayClock extends VirtualClock {
  #idleIterations = 0;

  constructor() {
    super(DEFAULT_START);
  }

  /** Every wait takes at least 1 ms, so that a loop of zero-length waits cannot keep time from passing. */
  override after(delayMs: number, callback: () => void): () => void {
    return super.after(Math.max(1, delayMs), callback);
  }

  /** The clock of one simulated Onceflow process, whose timers no longer fire once `killed` is aborted. */
  forProcess(killed: AbortSignal): Clock {
    return {
      now: () => this.now(),
      elapsed: () => this.elapsed(),
      after: (delayMs, callback) => this.after(delayMs, () => killed.aborted || callback()),
    };
  }

  /** Keeps time from passing, because the service is at work. */
  markBusy(): void {
    this.#idleIterations = 0;
  }

  /** Fires the timers in their order, each once the service is idle, until none is left or `MAX_TIMERS` have fired. */
  async run(): Promise<void> {
    for (let fired = 0; fired < MAX_TIMERS; fired++) {
      for (this.markBusy(); this.#idleIterations < IDLE_ITERATIONS; this.#idleIterations++) await nextTurn();
      if (!this.runNextTimer()) return;
    }
  }
}
