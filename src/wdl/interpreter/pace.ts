// Lets long work yield to the event loop. Work is counted in budget steps and not timed, since a replayed run must
// yield at the same points.

export interface Pace {
  count(steps: number): void;
  /** Whether the work must await `giveWay`. Check again afterwards: other work may have used up the new slice. */
  readonly isDue: boolean;
  giveWay(): Promise<void>;
}

/** A generator that yields wherever it may pause. Each yield gives the budget steps spent since the previous yield. */
export type PacedWork<Result> = Generator<number, Result>;

/** Never pauses. For a process that serves no requests, such as a command. */
export const UNPACED: Pace = { count() {}, isDue: false, giveWay: async () => {} };

/**
 * Runs `work`, pausing whenever `pace` says so. Without a pause the result is returned synchronously, so that short
 * work does not change the order of parallel branches.
 */
export function paced<Result>(work: PacedWork<Result>, pace: Pace): Result | Promise<Result> {
  while (!pace.isDue) {
    const next = work.next();
    if (next.done) return next.value;
    pace.count(next.value);
  }
  return pace.giveWay().then(() => paced(work, pace));
}

export function runUnpaced<Result>(work: PacedWork<Result>): Result {
  let next = work.next();
  while (!next.done) next = work.next();
  return next.value;
}
