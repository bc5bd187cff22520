// Long work that gives way to the event loop. Its length is counted in the steps of an expression's budget and not
// timed, since a run must give way at the same points whenever it is played.

export interface Pace {
  count(steps: number): void;
  /** Whether so much has been done that the work must give way. Ask again afterwards: other work may have come first. */
  readonly isDue: boolean;
  giveWay(): Promise<void>;
}

/** It yields, wherever it may give way, the steps that it has taken since it last did. */
export type Work<Result> = Generator<number, Result>;

/** For a process that serves nobody else. */
export const UNPACED: Pace = { count() {}, isDue: false, giveWay: async () => {} };

/** Work that is short ends in this call, so the branches beside it keep their order. */
export function paced<Result>(work: Work<Result>, pace: Pace): Result | Promise<Result> {
  while (!pace.isDue) {
    const next = work.next();
    if (next.done) return next.value;
    pace.count(next.value);
  }
  return pace.giveWay().then(() => paced(work, pace));
}

export function runUnpaced<Result>(work: Work<Result>): Result {
  let next = work.next();
  while (!next.done) next = work.next();
  return next.value;
}
