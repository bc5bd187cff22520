// How the work of local flows shares the event loop with everything else.
import { setImmediate } from "node:timers/promises";
import type { Pace } from "../../wdl/interpreter/index.ts";

/** In the steps of an expression's budget. It is about a hundredth of a second. */
const STEPS_PER_SLICE = 100_000;

let lastQueued: Promise<void> = Promise.resolve();

/** Each caller gets a round of the event loop to itself, so many busy runs keep a sender waiting no longer than one. */
export function ownLoopIteration(): Promise<void> {
  lastQueued = lastQueued.then(() => setImmediate());
  return lastQueued;
}

export class StepSlices implements Pace {
  readonly giveWay: () => Promise<void>;
  #steps = 0;

  /** A `giveWay` of the caller's own must see to it that the next slice is begun. */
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
