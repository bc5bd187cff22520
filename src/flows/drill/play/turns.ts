import { countAt, hasOption } from "../../../wdl/definitions/behaviour.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";

/** Lets as many runs of a flow go at once as its trigger allows. The others wait, in the order in which they came. */
export class Turns {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor({ triggers: [trigger] }: Flow) {
    const stated = trigger && countAt(trigger.json, "runtimeConfiguration", "concurrency", "runs");
    this.#free = trigger && hasOption(trigger, "SingleInstance") ? 1 : stated || Number.POSITIVE_INFINITY;
  }

  async take(work: () => Promise<void>): Promise<void> {
    if (this.#free-- <= 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      await work();
    } finally {
      this.#free++;
      this.#waiting.shift()?.();
    }
  }
}
