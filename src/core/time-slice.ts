import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises";
import type { Clock } from "./clock.ts";

/**
 * A slice is short because a request needs several turns of the event loop, and in each turn it may wait for one slice
 * of every long task.
 */
const SLICE_MS = 10;
const PAUSE = { afterMs: 50, share: 0.25, atMostMs: 100 };

/**
 * Lets long work yield to the event loop: between two pieces of work, write `if (slice.isOver) await slice.next()`.
 * Tasks that share one `TimeSlice` must use `while`, since the first task to resume may use up the new slice.
 */
export class TimeSlice {
  readonly #clock: Clock;
  #startedAt: number;
  #next: Promise<void> | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#startedAt = clock.elapsed();
  }

  get isOver(): boolean {
    return this.#clock.elapsed() - this.#startedAt >= SLICE_MS;
  }

  /**
   * Like `isOver`, for a long-lived `TimeSlice` that is idle between tasks. So that idle time does not count, the slice
   * starts at the first call in each turn of the event loop.
   */
  get isOverInThisTurn(): boolean {
    if (this.#next) return this.isOver;
    this.#startedAt = this.#clock.elapsed();
    void this.next();
    return false;
  }

  /** Resolves when a new slice begins, after the event loop has served what was waiting. */
  next(): Promise<void> {
    this.#next ??= nextTurn().then(() => {
      this.#startedAt = this.#clock.elapsed();
      this.#next = undefined;
    });
    return this.#next;
  }

  /**
   * Like `next`, but after work that ran far past its slice, it also pauses so that waiting requests can finish.
   * Otherwise they would wait for such work in every turn of the event loop. Not for a `TimeSlice` that tasks share.
   */
  async rest(): Promise<void> {
    const workedMs = this.#clock.elapsed() - this.#startedAt;
    if (workedMs >= PAUSE.afterMs) await pause(Math.min(workedMs * PAUSE.share, PAUSE.atMostMs));
    return this.next();
  }
}
