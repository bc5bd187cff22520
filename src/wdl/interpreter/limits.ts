// The limits on a run, and the counters that enforce them.

import { DAY_MS } from "../../core/clock.ts";
import { ExactNumber, type Json } from "../../core/json.ts";
import { MAX_JSON_DEPTH } from "../../core/json-reader.ts";
import { formatNumber } from "../../core/text.ts";
import type { FlowOrigin } from "../definitions/model.ts";
import type { Pace } from "./pace.ts";

interface ValueSize {
  /** About the length of the value as JSON. */
  size: number;
  depth: number;
}

/** This limit and the next three are Power Automate's and Logic Apps' own. */
export const MAX_RUN_MS: Record<FlowOrigin, number> = { "power-automate": 30 * DAY_MS, "logic-apps": 90 * DAY_MS };
export const MAX_LOOP_ITEMS = 100_000;
export const MAX_UNTIL_PASSES = 5_000;
/** The size of one action's inputs or outputs, in characters. */
const MAX_VALUE_SIZE = 100 * 2 ** 20;
/** Skipped actions count too. The count covers all loop passes and child flows. */
const MAX_ACTIONS_AND_CALLS = 500_000;
/** The size of all values that a run and its child flows keep, in characters. */
const MAX_RUN_SIZE = 512 * 2 ** 20;
/** How deeply child flows may nest. */
export const MAX_CHILD_DEPTH = 16;
/**
 * How many child runs may be recursive, directly or through other flows. The limit on depth is not enough: a flow that
 * starts itself several times in each run makes exponentially many runs before it reaches that depth.
 */
export const MAX_RECURSIVE_RUNS = 1_000;
/** The array elements that Filter array, Select and the table actions may work through in one run. */
const MAX_ELEMENTS = 50_000_000;
/** The budget steps of all of a run's expressions and data operations. That is a few minutes of work. */
const MAX_WORK = 4_000_000_000;
/** The budget steps for an action itself, apart from its expressions, and for a skipped action. */
const WORK_PER_ACTION = 200;
const WORK_PER_SKIPPED_ACTION = 20;

/** An action wraps its inputs in further objects, so values may nest deeper than the deepest payload. */
const MAX_VALUE_DEPTH = 2 * MAX_JSON_DEPTH;

/** The size counted for a number, or for one slot of an array or object. */
const SLOT_SIZE = 8;
/** The memory that an object or array takes beside its items, including its entry in `SizeMeter`. */
const OVERHEAD = 128;

/** The memory counted for an empty array or object. `SizeMeter` does not cache those, so each occurrence counts. */
const SIZE_OF_EMPTY = 32;

/** Ends the whole run: no action can handle this error. */
export class LimitReached extends Error {
  override readonly name = "LimitReached";
}

/** What a run and its child flows have used. */
export class RunUsage {
  readonly sizes = new SizeMeter();
  readonly pace: Pace;
  #actionsAndCalls = 0;
  #elements = 0;
  #work = 0;

  constructor(pace: Pace) {
    this.pace = pace;
  }

  countActionOrCall(): void {
    this.countWork(WORK_PER_ACTION);
    if (++this.#actionsAndCalls > MAX_ACTIONS_AND_CALLS)
      throw limitReached("The run has taken", MAX_ACTIONS_AND_CALLS, "steps");
  }

  /** Does not throw: the next `countActionOrCall` throws if the limit was passed. */
  countSkipped(count: number): void {
    this.#actionsAndCalls += count;
    this.pace.count(count * WORK_PER_SKIPPED_ACTION);
  }

  countWork(steps: number): void {
    this.pace.count(steps);
    this.#work += steps;
    if (this.#work > MAX_WORK) throw limitReached("The run's expressions have taken", MAX_WORK, "steps");
  }

  countElements(count: number): void {
    this.#elements += count;
    if (this.#elements > MAX_ELEMENTS) throw limitReached("The run has gone through", MAX_ELEMENTS, "array items");
  }

  /** Counts a value that the run keeps, checks the limits on sizes, and returns the value's size. */
  keep(value: Json | undefined): number {
    const before = this.sizes.visited;
    const { size, depth } = this.sizes.of(value ?? null);
    this.countWork(this.sizes.visited - before);
    if (size > MAX_VALUE_SIZE) throw limitReached("A value has", MAX_VALUE_SIZE, "characters");
    if (depth > MAX_VALUE_DEPTH) throw limitReached("A value has", MAX_VALUE_DEPTH, "levels");
    if (this.sizes.total > MAX_RUN_SIZE) throw limitReached("The run holds", MAX_RUN_SIZE, "characters");
    return size;
  }
}

function limitReached(subject: string, limit: number, unit: string): LimitReached {
  return new LimitReached(`${subject} more than ${formatNumber(limit)} ${unit}. Give it less to do at once.`);
}

/** Measures the size and depth of JSON values. An object or array that several values share is measured only once. */
export class SizeMeter {
  /** The size of everything measured so far, with each object and array counted once. */
  total = 0;
  /** How many values have been looked at. */
  visited = 0;
  /** The sizes measured so far. Not a `WeakMap`, which stalls for many seconds once it has some millions of entries. */
  readonly #known = new Map<object, ValueSize>();
  /** For an array that began as a copy of another: how many items were copied, and their size. */
  readonly #copiedParts = new WeakMap<object, ValueSize & { count: number }>();

  /**
   * Records that `copy` begins with the items of `original`, so that they are not counted again. `copy` may only grow
   * at its end.
   */
  noteCopy(copy: Json[], original: Json[]): void {
    const known = this.#known.get(original);
    const start = known ? { ...known, count: original.length } : this.#copiedParts.get(original);
    if (start) this.#copiedParts.set(copy, start);
  }

  of(value: Json): ValueSize {
    this.visited++;
    if (typeof value === "object" && value !== null && !(value instanceof ExactNumber)) {
      return this.#known.get(value) ?? this.#ofItems(value);
    }
    const size = typeof value === "string" ? Math.max(value.length, SLOT_SIZE) : SLOT_SIZE;
    this.total += size;
    return { size, depth: 0 };
  }

  #ofItems(owner: object): ValueSize {
    const items: Json[] = Array.isArray(owner) ? owner : [...Object.keys(owner), ...Object.values(owner)];
    if (items.length === 0) {
      this.total += SIZE_OF_EMPTY;
      return { size: SLOT_SIZE, depth: 1 };
    }
    const { count, size, depth } = this.#copiedParts.get(owner) ?? { count: 0, size: SLOT_SIZE, depth: 1 };
    const whole = { size, depth };
    for (const item of items.slice(count)) {
      const { size, depth } = this.of(item);
      whole.size += size;
      whole.depth = Math.max(whole.depth, depth + 1);
    }
    this.total += OVERHEAD + SLOT_SIZE * items.length;
    this.#known.set(owner, whole);
    return whole;
  }
}
