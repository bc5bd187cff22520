import { setImmediate } from "node:timers/promises";
import TinyQueue from "tinyqueue";
import type { Clock } from "./clock.ts";

interface Timer {
  /** When the timer is due, on the scale of `elapsed()`. */
  at: number;
  /** Of two timers that are due together, the one that was set first runs first. */
  order: number;
  callback(): void;
  isCancelled(): boolean;
}

/** A clock that stands still until it is told to move. Mocked runs, drills, the simulation and tests all run on it. */
export class VirtualClock implements Clock {
  readonly #timers = new TinyQueue<Timer>([], (one, other) => one.at - other.at || one.order - other.order);
  #timersSet = 0;
  #startedAt: number;
  #elapsed = 0;

  constructor(startsAt = Date.UTC(2026, 0, 1)) {
    this.#startedAt = startsAt;
  }

  now(): number {
    return this.#startedAt + this.#elapsed;
  }

  elapsed(): number {
    return this.#elapsed;
  }

  after(delayMs: number, callback: () => void): () => void {
    let isCancelled = false;
    this.setTimer(this.#elapsed + Math.max(0, Math.ceil(delayMs)), callback, () => isCancelled);
    return () => {
      isCancelled = true;
    };
  }

  /** `time` is on the scale of `now()`. The promise never settles once `signal` is aborted. */
  sleepUntil(time: number, signal?: AbortSignal): Promise<void> {
    return new Promise((wake) => this.setTimer(time - this.#startedAt, wake, () => signal?.aborted === true));
  }

  /** Undefined if no timer is set. */
  get nextTimerInMs(): number | undefined {
    while (this.#timers.peek()?.isCancelled()) this.#timers.pop();
    const next = this.#timers.peek();
    return next && Math.max(0, next.at - this.#elapsed);
  }

  /** Moves straight to the next timer and runs it. False if no timer is set. */
  runNextTimer(): boolean {
    const waitMs = this.nextTimerInMs;
    if (waitMs === undefined) return false;
    this.#elapsed += waitMs;
    this.#timers.pop()?.callback();
    return true;
  }

  /** Lets time pass, and runs the timers that fall due, in order. */
  advance(ms: number): void {
    const end = this.#elapsed + ms;
    while (this.#elapsed + (this.nextTimerInMs ?? Number.POSITIVE_INFINITY) <= end) this.runNextTimer();
    this.#elapsed = end;
  }

  /** Sets the time of day forward or back, as an administrator or NTP would. No time passes. */
  jump(ms: number): void {
    this.#startedAt += ms;
  }

  /** Runs timers until `work` has settled. The work may wait for nothing but promises and this clock. */
  async drive<Value>(work: Promise<Value>): Promise<Value> {
    let hasSettled = false;
    const settle = () => {
      hasSettled = true;
    };
    work.then(settle, settle);
    // `setImmediate` waits until all pending promise callbacks have run, so time moves only when the work is idle.
    for (await setImmediate(); !hasSettled; await setImmediate()) {
      if (!this.runNextTimer()) throw new Error("The work waits for something other than virtual time.");
    }
    return work;
  }

  /** `at` is on the scale of `elapsed()`. A timer for a past time runs next, without turning the clock back. */
  protected setTimer(at: number, callback: () => void, isCancelled = () => false): void {
    this.#timers.push({ at, order: this.#timersSet++, callback, isCancelled });
  }
}
