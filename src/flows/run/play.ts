import type { JsonObject } from "../../core/json.ts";
import { childFlowOf } from "../../wdl/definitions/family.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { firingsOf, type RunResult, recordOf } from "../../wdl/interpreter/index.ts";
import { madeUpStart, runMocked } from "../mock/index.ts";
import type { Chosen } from "./choose.ts";
import { parameterNamed } from "./given.ts";
import { Answers } from "./mock-file/answers.ts";
import type { MockCase } from "./mock-file/schema.ts";
import type { Played } from "./outcome.ts";

export interface Given {
  trigger: MockCase["trigger"];
  parameters: JsonObject;
}

const NOTHING_TO_SPLIT = "The trigger splits a list into runs, and the list is empty.";

/** Runs the flow for each firing of its trigger, one after another. */
export async function playFirings(
  flow: Flow,
  { trigger, parameters }: Given,
  now: number,
  play: (triggerOutputs: JsonObject, index: number) => Promise<RunResult>,
): Promise<Played> {
  const firings = firingsOf(flow, { headers: {}, body: null, ...(trigger as JsonObject) }, now, parameters);
  const runs = [];
  for (const [index, { triggerOutputs, heldBack }] of firings.entries()) {
    if (heldBack === undefined) runs.push(recordOf(await play(triggerOutputs, index)));
  }
  const heldBack = firings.length > 0 ? firings.flatMap((firing) => firing.heldBack ?? []) : [NOTHING_TO_SPLIT];
  return { runs, heldBack, madeUp: { trigger: false, parameters: [] } };
}

/** What the command line gives goes before what the case does. */
export async function playMocked(chosen: Chosen, mock: MockCase, given: Given): Promise<Played> {
  const { flow, family } = chosen;
  const { now = Date.now(), seed = "mock" } = mock;
  const parameters = { ...parametersOf(mock, chosen), ...given.parameters };
  const answers = new Answers(mock.actions, family);
  const replaced = answers.steps.map((step) => childFlowOf(step, family));
  const others = family.filter((one) => !replaced.includes(one));

  let madeUp: Played["madeUp"] = { trigger: false, parameters: [] };
  async function play(triggerOutputs: JsonObject | undefined, index: number): Promise<RunResult> {
    const options = { others, triggerOutputs, parameters, now, seed: `${seed}-${index}` };
    const run = await runMocked(flow, { ...options, answer: (call) => answers.to(call) });
    madeUp = run.madeUp;
    return run.result;
  }

  // A made-up event stands for one that has fired, so the trigger's conditions are not asked.
  if (!mock.trigger && !given.trigger) return { runs: [recordOf(await play(undefined, 0))], heldBack: [], madeUp };
  const trigger = { ...mock.trigger, ...given.trigger };
  const known = { ...madeUpStart(flow, others).parameters, ...parameters };
  return { ...(await playFirings(flow, { trigger, parameters: known }, now, play)), madeUp };
}

function parametersOf({ parameters = {} }: MockCase, chosen: Chosen): JsonObject {
  return Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [parameterNamed(name, chosen)?.name ?? name, value]),
  );
}
