export class OutOfSteps extends Error {}

/** Counts work against a budget. A step is about as much work as comparing one character with a pattern's. */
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
