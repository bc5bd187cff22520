/** Any body may take this many steps. It is small because each item of a batch is given as many. */
const LEAST_STEPS = 100_000;
/** A schema with many alternatives tries each of them on every item, so a body of modest size needs more for its size. */
const EXTRA_STEPS = { perCharacter: 200, atMost: 10_000_000 };
const STEPS_PER_CHARACTER = 8;

export class OutOfSteps extends Error {}

/** Counts the work of one check. A step is about as much work as comparing one character with a pattern's. */
export class Meter {
  #left = 0;

  /** `size` is the length of the body as compact JSON. */
  start(size: number): void {
    const extra = Math.min(size * EXTRA_STEPS.perCharacter, EXTRA_STEPS.atMost);
    this.#left = LEAST_STEPS + extra + size * STEPS_PER_CHARACTER;
  }

  get left(): number {
    return this.#left;
  }

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OutOfSteps();
  }
}
