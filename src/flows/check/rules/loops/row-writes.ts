import type { Step } from "../../../../wdl/definitions/model.ts";
import { begunAfter, endedBefore } from "../../../../wdl/definitions/order.ts";
import { has, NO_STEPS, only, type StepSet, setOf, sizeOf } from "../../../../wdl/definitions/step-sets.ts";
import type { Echo } from "../../guards/echo.ts";

type Values = NonNullable<Echo["values"]>;

/** The writes of one run to one row, and what they leave in it. */
export class RowWrites<Write extends Pick<Echo, "values"> & { step: Step }> {
  /** The earliest first. */
  readonly #writes: Write[];
  readonly #steps: StepSet;
  /** The answer that was last given. In a chain, the next one follows from it and one more write. */
  #last = nothingRead();

  constructor(writes: Write[]) {
    const ranked = writes.map((write) => ({ write, rank: sizeOf(endedBefore(write.step)) }));
    this.#writes = ranked.sort((one, other) => one.rank - other.rank).map(({ write }) => write);
    this.#steps = setOf(writes.map(({ step }) => step));
  }

  /** What the writes that have ended before the step have left. It is valid until the next call. */
  valuesBefore(step: Step): Values {
    const earlier = endedBefore(step) & this.#steps;
    const known = (earlier & this.#last.passed) === this.#last.steps ? this.#last : nothingRead();
    for (; known.steps !== earlier; known.count++) {
      const write = this.#writes[known.count];
      if (!write) break;
      known.passed |= only(write.step);
      if (!has(earlier, write.step)) continue;
      for (const [path, value] of write.values ?? []) known.values.set(path, value);
      known.steps |= only(write.step);
    }
    this.#last = known;
    return known.values;
  }

  lastAfter(step: Step): Write | undefined {
    const later = begunAfter(step) & this.#steps;
    return later === NO_STEPS ? undefined : this.#writes.findLast((write) => has(later, write.step));
  }
}

/** Of the first `count` writes, whose steps are `passed`, those of `steps` have left `values`. */
function nothingRead(): { count: number; passed: StepSet; steps: StepSet; values: Values } {
  return { count: 0, passed: NO_STEPS, steps: NO_STEPS, values: new Map() };
}
