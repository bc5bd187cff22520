import { setImmediate as nextTurn } from "node:timers/promises";
import { VirtualClock } from "../../../dist/core/virtual-clock.js";

/** Just before midnight, so that the renewal of daily budgets happens among the faults. */
const START = Date.UTC(2026, 0, 1, 23, 59, 52);
/**
 * Group commit is the only real part that waits for the event loop instead of a clock. It needs two turns to reach
 * the database, where a simulated delay takes over.
 */
const TURNS_PER_STEP = 3;

/** The one clock of a simulation. Time passes only between steps, straight from one timer to the next. */
export class SimulatedClock extends VirtualClock {
  /** `{ from, timeAtStart }` for each stretch between two jumps of the time of day. */
  #stretches = [{ from: 0, timeAtStart: START }];
  #urgentTimers = 0;

  constructor() {
    super(START);
  }

  /** Every wait takes time, so that a loop of waits cannot hold the clock still. */
  after(delayMs, callback) {
    return super.after(Math.max(1, delayMs), callback);
  }

  /** Calls back in the very next step, ahead of every timer. */
  next(callback) {
    this.setTimer(-++this.#urgentTimers, callback);
  }

  jump(ms) {
    super.jump(ms);
    this.#stretches.push({ from: this.elapsed(), timeAtStart: this.now() - this.elapsed() });
  }

  /** The latest time of day that had been shown when `elapsed` had passed. */
  latestTimeBy(elapsed) {
    const begun = this.#stretches.filter(({ from }) => from <= elapsed);
    return Math.max(...begun.map(({ timeAtStart }, index) => timeAtStart + (begun[index + 1]?.from ?? elapsed)));
  }

  get isIdle() {
    return this.nextTimerInMs === undefined;
  }

  /** Runs the next timer, and all that follows from it without time passing. */
  async step() {
    this.runNextTimer();
    for (let turn = 0; turn < TURNS_PER_STEP; turn++) await nextTurn();
  }
}
