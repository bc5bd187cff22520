import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../../core/clock.ts";
import { VirtualClock } from "../../core/virtual-clock.ts";
import { DEFAULT_START } from "../../flows/drill/drill.ts";

/** Group commit uses the event loop, not a clock. The service counts as idle after this many turns with no commit. */
const QUIET_TURNS = 3;
/** Enough timers for a job that waits a week, since the worker looks at a waiting job every minute. */
const MAX_STEPS = 12_000;

/** The virtual time of one play. It passes only while the service is idle, straight from one timer to the next. */
export class PlayClock extends VirtualClock {
  #quietTurns = 0;

  constructor() {
    super(DEFAULT_START);
  }

  /** Every wait takes time, so that a loop of waits cannot hold the clock still. */
  override after(delayMs: number, callback: () => void): () => void {
    return super.after(Math.max(1, delayMs), callback);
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
      if (!this.runNextTimer()) return;
    }
  }
}
