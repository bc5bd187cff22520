import { setMaxListeners } from "node:events";
import type { JsonObject } from "../../core/json.ts";
import type { Flow, Step } from "../definitions/model.ts";
import type { RunUsage } from "./limits.ts";
import type { FlowResponse, RunError, RunResult, RunStatus } from "./result.ts";
import { RunVariables } from "./variables.ts";
import type { Site, World } from "./world.ts";

export interface RunStart {
  /** What `workflow().run.name` gives. */
  id: string;
  /** As the run sees them: after `splitOn`. */
  triggerOutputs: JsonObject;
  /** The one that fired. Left out, it is the flow's first. */
  trigger?: Step | undefined;
  /** They take the place of the flow's own values. */
  parameters?: JsonObject | undefined;
}

/** What a run shares with its child flows. */
export interface RunFamily {
  world: World;
  usage: RunUsage;
  /** Is aborted, with the error as its reason, when all of them must stop as if the machine had. */
  halt: AbortController;
  /** Terminates each of them that has not ended. */
  terminateAll(status: RunStatus, error?: RunError): void;
  /** Undefined if the flow that this action starts was not given. */
  startChild(caller: Site, parent: RunState, triggerOutputs: JsonObject): ChildRun | undefined;
}

export interface ChildRun {
  flow: Flow;
  /** Undefined if it ended without one. */
  response: Promise<FlowResponse | undefined>;
  result: Promise<RunResult>;
}

/** Rejects what an action waits for, once that is no longer wanted. */
export class Interrupted extends Error {
  override readonly name = "Interrupted";
}

export class RunState {
  readonly flow: Flow;
  readonly start: RunStart;
  readonly family: RunFamily;
  /** The flows whose runs started it. */
  readonly ancestors: Flow[];
  readonly startedAt: number;
  readonly parameters: JsonObject;
  readonly variables = new RunVariables();
  /** Is aborted once no more actions may start. */
  readonly signal: AbortSignal;
  readonly answered: Promise<FlowResponse>;
  /** The size of the largest value that its trigger or a call has given. */
  inputBytes: number;
  response: FlowResponse | undefined;
  /** Set if it was ended before its actions were. */
  termination: { status: RunStatus; error?: RunError | undefined } | undefined;
  readonly #stop = new AbortController();
  #onResponse: (response: FlowResponse) => void = () => {};

  constructor(flow: Flow, start: RunStart, family: RunFamily, ancestors: Flow[] = []) {
    this.flow = flow;
    this.start = start;
    this.family = family;
    this.ancestors = ancestors;
    this.startedAt = family.world.now();
    this.parameters = parametersOf(flow, start.parameters);
    this.inputBytes = family.usage.sizes.of(start.triggerOutputs).size;
    this.signal = this.#stop.signal;
    setMaxListeners(0, this.signal);
    this.answered = new Promise((resolve) => {
      this.#onResponse = resolve;
    });
  }

  respond(response: FlowResponse): void {
    this.response = response;
    this.#onResponse(response);
  }

  /** Cancels the actions that are running, and skips the rest. The first call counts. */
  terminate(status: RunStatus, error?: RunError): void {
    this.termination ??= { status, error };
    this.#stop.abort();
  }
}

export function parametersOf(flow: Flow, given: JsonObject = {}): JsonObject {
  const known = flow.parameters.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]));
  return { ...Object.fromEntries(known), ...given };
}

/** Settles as `work` does, unless `signal` is aborted first. */
export function unlessInterrupted<Value>(signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const interrupt = () => reject(new Interrupted());
    if (signal.aborted) return interrupt();
    signal.addEventListener("abort", interrupt);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", interrupt));
  });
}
