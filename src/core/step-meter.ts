export class OutOfSteps extends Error {}

/** Counts budget steps, and throws once they exceed the budget. A step is about the work of matching one character. */
export class Meter {
  #budget = 0;
  #spent = 0;

  start(budget: number): void {
    this.#budget = budget;
    this.#spent = 0;
  }

  get spent(): number {
    return this.#spent;
  }

  spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent > this.#budget) throw new OutOfSteps();
  }
}
