// How the work of local flows shares the event loop with everything else.
import { setImmediate } from "node:timers/promises";
import type { Pace } from "../../wdl/interpreter/index.ts";

/** A slice's length, in the steps that expressions count. It takes about 10 ms. */
const STEPS_PER_SLICE = 100_000;

let lastQueued: Promise<void> = Promise.resolve();

/**
 * Resolves in an iteration of the event loop that no other caller shares. So many busy runs delay a sender no longer
 * than one does.
 */
export function ownLoopIteration(): Promise<void> {
  lastQueued = lastQueued.then(() => setImmediate());
  return lastQueued;
}

/** Counts the interpreter's steps, and says when it is time to yield to the event loop. */
export class StepSlices implements Pace {
  readonly giveWay: () => Promise<void>;
  #steps = 0;

  /** A caller that passes its own `giveWay` must also call `beginSlice` itself. */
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
