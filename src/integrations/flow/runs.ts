import type { JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { countAt, runsOneAtATime } from "../../wdl/definitions/behaviour.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { restoreFlow } from "../../wdl/definitions/saved.ts";
import { objectAt } from "../../wdl/definitions/values.ts";
import { type Firing, findFirings, paced, type RunResult, runFlow } from "../../wdl/interpreter/index.ts";
import type { BeginningEntry } from "./entries.ts";
import { outcomeOfRun } from "./run-outcome.ts";
import type { DurableWorld } from "./stage.ts";

const DEFAULT_RUNS_AT_ONCE = 20;
const MAX_KEPT_RUNS = 10;
/** What a run takes that has no action to count. */
const STEPS_PER_RUN = 500;

export interface EndedRun {
  result: RunResult;
  isUnfinished: boolean;
}

/** The runs that one job starts: one, or one for each element that `splitOn` finds. */
export class JobRuns {
  firings: Firing[] = [];
  /** How many have ended, and how many of those have not done their work. */
  ended = 0;
  failed = 0;
  /** The first to end, with those that did not succeed before the others. A result holds all values of its run. */
  readonly kept: EndedRun[] = [];
  readonly #beginning: BeginningEntry;
  readonly #flow: Flow;
  readonly #others: Flow[];
  readonly #parameters: JsonObject;

  /** `configured` gives the parameters that are not saved. */
  constructor(beginning: BeginningEntry, configured: (flows: Flow[]) => JsonObject) {
    const [flow, ...children] = beginning.flows;
    this.#beginning = beginning;
    this.#flow = restoreFlow(flow);
    this.#others = [this.#flow, ...children.map(restoreFlow)];
    this.#parameters = { ...configured(this.#others), ...objectAt(readJson(beginning.parameters)) };
  }

  async runIn(stage: DurableWorld): Promise<void> {
    const { triggerOutputs, at } = this.#beginning;
    const finding = findFirings(this.#flow, objectAt(readJson(triggerOutputs)), at, this.#parameters);
    this.firings = await paced(finding, stage.pace);
    const waiting = this.firings.entries();
    const work = async () => {
      for (const [index, { triggerOutputs, heldBack }] of waiting) {
        if (heldBack === undefined && !stage.isCancelled) await this.#run(stage, index, triggerOutputs);
      }
    };
    await Promise.all(Array.from({ length: Math.min(runsAtOnce(this.#flow), this.firings.length) }, work));
  }

  async #run(stage: DurableWorld, index: number, triggerOutputs: JsonObject): Promise<void> {
    const { runId, seed } = this.#beginning;
    // The first element has no prefix, so that its effects keep their names if a correction adds or drops others.
    const [id, prefix] = index === 0 ? [runId, ""] : [`${runId}.${index}`, `[${index}]/`];
    const start = { id, triggerOutputs, parameters: this.#parameters };
    const result = await runFlow(this.#flow, start, stage.forRun(seed, prefix), this.#others);
    this.#note({ result, isUnfinished: stage.isCancelled });
    stage.pace.count(STEPS_PER_RUN);
    while (stage.pace.isDue) await stage.pace.giveWay();
  }

  #note(run: EndedRun): void {
    this.ended++;
    if (outcomeOfRun(run.result).kind !== "done") this.failed++;
    const hasSucceeded = ({ result }: EndedRun) => Number(result.status === "Succeeded");
    this.kept.push(run);
    this.kept.sort((one, other) => hasSucceeded(one) - hasSucceeded(other)).splice(MAX_KEPT_RUNS);
  }
}

function runsAtOnce(flow: Flow): number {
  if (runsOneAtATime(flow)) return 1;
  return countAt(flow.triggers[0]?.json, "runtimeConfiguration", "concurrency", "runs") || DEFAULT_RUNS_AT_ONCE;
}
