// How the work of local flows shares the event loop with everything else.
import { setImmediate } from "node:timers/promises";
import type { Pace } from "../../wdl/interpreter/index.ts";

/** How many budget steps of work are done between two yields to the event loop. They take about 10 ms. */
const STEPS_PER_SLICE = 100_000;

let lastQueued: Promise<void> = Promise.resolve();

/**
 * Resolves in an iteration of the event loop that no other caller shares. Requests are served between iterations, so a
 * request waits for one run's slice at most, however many runs are busy.
 */
export function ownLoopIteration(): Promise<void> {
  lastQueued = lastQueued.then(() => setImmediate());
  return lastQueued;
}

/** Counts the interpreter's budget steps, and says when it is time to yield to the event loop. */
export class StepSlices implements Pace {
  readonly giveWay: () => Promise<void>;
  #steps = 0;

  /** `giveWay` is how to yield. A caller that passes its own must also call `beginSlice` after each yield. */
  constructor(giveWay?: () => Promise<void>) {
    this.giveWay = giveWay ?? (() => ownLoopIteration().then(() => this.beginSlice()));
  }

  count(steps: number): void {
    this.#steps += steps;
  }

  get isDue(): boolean {
    return this.#steps > STEPS_PER_SLICE;
  }

  beginSlice(): void {
    this.#steps = 0;
  }
}
