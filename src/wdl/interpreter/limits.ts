import type { Json } from "../../core/json.ts";
import { MAX_JSON_DEPTH } from "../../core/json-reader.ts";
import { DAY_MS } from "../../core/time-units.ts";
import type { FlowOrigin } from "../definitions/model.ts";
import type { Pace } from "./pace.ts";
import { SizeMeter } from "./sizes.ts";

/** The first four are the services' own. */
export const MAX_RUN_MS: Record<FlowOrigin, number> = { "power-automate": 30 * DAY_MS, "logic-apps": 90 * DAY_MS };
export const MAX_LOOP_ITEMS = 100_000;
export const MAX_UNTIL_PASSES = 5_000;
/** Of one action's inputs or outputs, in characters. */
const MAX_VALUE_SIZE = 100 * 2 ** 20;
/** Actions in all passes and child flows, skipped ones too, and the calls that they make. */
const MAX_STEPS = 500_000;
/** Of all that a run and its child flows keep, in characters. */
const MAX_RUN_SIZE = 512 * 2 ** 20;
/** Flows that start one another. */
export const MAX_CHILD_DEPTH = 16;
/** Runs of a flow that lies above itself. One that starts itself many times over would never get deep. */
export const MAX_REENTRIES = 1_000;
/** That Filter array, Select and the tables go through. */
const MAX_ELEMENTS = 50_000_000;
/** Of all its expressions and data operations, in the steps of an expression's budget. It is some minutes' worth. */
const MAX_WORK = 4_000_000_000;
/** In the same steps: what an action takes beside its expressions, and what a skipped one takes. */
const WORK_OF_ACTION = 200;
const WORK_OF_SKIPPING = 20;

/** An action wraps what it is given, so the deepest payload needs some room above it. */
const MAX_VALUE_DEPTH = 2 * MAX_JSON_DEPTH;

/** Ends the whole run: no action can handle it. */
export class LimitReached extends Error {
  override readonly name = "LimitReached";
}

/** What a run and its child flows have used. */
export class RunUsage {
  readonly sizes = new SizeMeter();
  readonly pace: Pace;
  #steps = 0;
  #elements = 0;
  #work = 0;

  constructor(pace: Pace) {
    this.pace = pace;
  }

  countStep(): void {
    this.countWork(WORK_OF_ACTION);
    if (++this.#steps > MAX_STEPS) throw limitReached("The run has taken", MAX_STEPS, "steps");
  }

  /** The next step that is taken finds out whether these were too many. */
  countSkipped(count: number): void {
    this.#steps += count;
    this.pace.count(count * WORK_OF_SKIPPING);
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

  /** Gives the value's size. */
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
  return new LimitReached(`${subject} more than ${limit.toLocaleString("en-US")} ${unit}. Give it less to do at once.`);
}
