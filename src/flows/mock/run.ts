// A run in a world that is all made up: nothing leaves the process, and waits take no time.
import type { JsonObject } from "../../core/json.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { findKey } from "../../wdl/expressions/values/properties.ts";
import {
  type Answer,
  type Call,
  type RunResult,
  runFlow,
  VirtualTime,
  type World,
} from "../../wdl/interpreter/index.ts";
import { madeUpReply, madeUpStart } from "./made-up.ts";

export interface MockOptions {
  /** Where its child flows are looked for. */
  others?: Flow[] | undefined;
  /** As the run sees them: after `splitOn`. */
  triggerOutputs?: JsonObject | undefined;
  parameters?: JsonObject | undefined;
  /** A call that it does not answer gets a made-up reply. With `afterMs`, the answer takes that long to come. */
  answer?: ((call: Call) => (Answer & { afterMs?: number }) | undefined) | undefined;
  /** When the run starts, in milliseconds since 1970. */
  now?: number | undefined;
  seed?: string | undefined;
}

export interface MockedCall extends Call {
  answer: Answer;
}

export interface MockedRun {
  result: RunResult;
  /** In the order in which they were made, those of child flows included. */
  calls: MockedCall[];
  /** Made-up replies are marked on their answers and actions. */
  madeUp: { trigger: boolean; parameters: string[] };
}

export async function runMocked(flow: Flow, options: MockOptions = {}): Promise<MockedRun> {
  const { others = [], parameters: given = {}, seed = "mock" } = options;
  const madeUp = madeUpStart(flow, others);
  const missing = Object.entries(madeUp.parameters).filter(([name]) => findKey(given, name) === undefined);
  const start = {
    id: "mock-run",
    triggerOutputs: options.triggerOutputs ?? madeUp.triggerOutputs,
    parameters: { ...Object.fromEntries(missing), ...given },
  };
  const time = new VirtualTime(options.now ?? Date.now());
  const calls: MockedCall[] = [];
  const world: World = {
    seed,
    now: () => time.now(),
    sleepUntil: (until, signal) => time.sleepUntil(until, signal),
    callbackUrl: ({ key }) => `https://callbacks.example/${encodeURIComponent(key)}`,
    async call(call, signal) {
      const given = options.answer?.(call);
      const answer = given ?? madeUpReply(call, { flow, others });
      calls.push({ ...call, answer });
      if (given?.afterMs) await time.sleepUntil(time.now() + given.afterMs, signal);
      return answer;
    },
  };
  const result = await time.drive(runFlow(flow, start, world, others));
  return { result, calls, madeUp: { trigger: !options.triggerOutputs, parameters: missing.map(([name]) => name) } };
}
