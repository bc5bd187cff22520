import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises";
import type { Clock } from "./clock.ts";

/**
 * Short, because a request takes several turns of the event loop, and may wait in each for a slice of every long task.
 */
const SLICE_MS = 10;
const REST = { afterMs: 50, share: 0.25, atMostMs: 100 };

/**
 * Lets long work share the event loop: between two steps, `if (slice.isOver) await slice.next()`. Tasks that share one
 * slice ask with `while`, since the first to go on may use up the new slice.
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
   * As `isOver`, for a slice that is kept between tasks. Time counts from the first call in each turn of the event
   * loop.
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
   * Like `next`, for a slice that one task has to itself. After a step that took far longer than a slice, it pauses for
   * some milliseconds. Otherwise a request would wait for one such step in each turn of the event loop that it needs.
   */
  async rest(): Promise<void> {
    const workedMs = this.#clock.elapsed() - this.#startedAt;
    if (workedMs >= REST.afterMs) await pause(Math.min(workedMs * REST.share, REST.atMostMs));
    return this.next();
  }
}
