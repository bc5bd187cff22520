// Time: its units, the clock, and the ways of waiting on a clock.

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** All time is read through a clock, so that a test can move it instead of waiting. */
export interface Clock {
  /** Milliseconds since 1970. This time of day can jump forward or back. */
  now(): number;
  /** Milliseconds since some fixed moment. This time never jumps, so measure waits with it. */
  elapsed(): number;
  /** Calls back once after `delayMs`, and returns the function that cancels the call. */
  after(delayMs: number, callback: () => void): () => void;
}

/** The longest delay that `setTimeout` takes. With a longer delay, it would call back at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, Math.min(delayMs, MAX_TIMER_MS));
    return () => clearTimeout(timer);
  },
};

/** Ends early, and without an error, once `signal` is aborted. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      cancel();
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

/**
 * Gives the result of `work`, or rejects with the signal's reason as soon as the signal is aborted. For work that may
 * never return.
 */
export function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).then(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Wakes one sleeping task. A wake-up that comes while the task is not asleep is kept for its next sleep, so none is
 * missed.
 */
export class WakeSignal {
  #isWoken = false;
  #wake: (() => void) | undefined;

  get isWoken(): boolean {
    return this.#isWoken;
  }

  wake(): void {
    this.#isWoken = true;
    this.#wake?.();
  }

  /** Resolves with true if the sleep was ended by a wake-up, and with false if the time ran out. */
  async sleep(clock: Clock, atMostMs: number): Promise<boolean> {
    if (!this.#isWoken) {
      await new Promise<void>((resolve) => {
        const cancel = clock.after(atMostMs, resolve);
        this.#wake = () => {
          cancel();
          resolve();
        };
      });
    }
    const isWoken = this.#isWoken;
    this.#isWoken = false;
    this.#wake = undefined;
    return isWoken;
  }
}
