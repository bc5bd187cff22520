import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Group commit is the only real part that waits for the event loop instead of a clock. It needs two turns to reach
 * the database, where a simulated delay takes over.
 */
const TURNS_PER_STEP = 3;

/** The time of the whole world. It passes only between steps, straight from one timer to the next. */
export class SimulatedClock {
  #elapsed = 0;
  /** Midnight, when a budget is renewed, falls among the faults. */
  #timeAtStart = Date.UTC(2026, 0, 1, 23, 59, 52);
  /** `{ from, timeAtStart }` for each stretch in which the time of day ran evenly. */
  #stretches = [{ from: 0, timeAtStart: this.#timeAtStart }];
  /** The earliest is last. */
  #timers = [];

  now() {
    return this.#timeAtStart + this.#elapsed;
  }

  elapsed() {
    return this.#elapsed;
  }

  after(delayMs, callback) {
    const timer = { at: this.#elapsed + Math.max(1, Math.ceil(delayMs)), callback };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      this.#timers = this.#timers.filter((other) => other !== timer);
    };
  }

  /** Calls back in the very next step, ahead of every timer. */
  next(callback) {
    this.#timers.push({ at: this.#elapsed, callback });
  }

  /** Sets the time of day forward or back. No time passes. */
  jump(ms) {
    this.#timeAtStart += ms;
    this.#stretches.push({ from: this.#elapsed, timeAtStart: this.#timeAtStart });
  }

  /** The latest time of day that had been shown when `elapsed` had passed. */
  latestTimeBy(elapsed) {
    const begun = this.#stretches.filter(({ from }) => from <= elapsed);
    return Math.max(...begun.map(({ timeAtStart }, index) => timeAtStart + (begun[index + 1]?.from ?? elapsed)));
  }

  get isIdle() {
    return this.#timers.length === 0;
  }

  /** Runs the next timer, and all that follows from it without time passing. */
  async step() {
    const { at, callback } = this.#timers.pop();
    this.#elapsed = at;
    callback();
    for (let turn = 0; turn < TURNS_PER_STEP; turn++) await nextTurn();
  }
}
