// Lets long work pause for the event loop. Work is counted in the steps of an expression's budget and not timed, since
// a replayed run must pause at the same points.

export interface Pace {
  count(steps: number): void;
  /** Whether the work must call `giveWay` now. Check again afterwards: other work may have used up the new slice. */
  readonly isDue: boolean;
  giveWay(): Promise<void>;
}

/** A generator that yields wherever it may pause. Each yield gives the steps taken since the previous one. */
export type PacedWork<Result> = Generator<number, Result>;

/** Never pauses. For a process that serves no requests, such as a command. */
export const UNPACED: Pace = { count() {}, isDue: false, giveWay: async () => {} };

/** Short work finishes synchronously, so that parallel branches keep their order. */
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
