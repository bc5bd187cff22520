/** All time is read through a clock, so that a test can move it instead of waiting. */
export interface Clock {
  /** Milliseconds since 1970. This time of day can jump forward or back. */
  now(): number;
  /** Milliseconds since some fixed moment. This time never jumps, so measure waits with it. */
  elapsed(): number;
  /** Calls back once after `delayMs`, and returns the function that cancels the call. */
  after(delayMs: number, callback: () => void): () => void;
}

/** Node runs a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, Math.min(delayMs, LONGEST_TIMER_MS));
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
