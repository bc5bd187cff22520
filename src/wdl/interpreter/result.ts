// The results of actions and of runs, and the frames that hold the results while a flow runs.
import { groupBy } from "../../core/group-by.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Flow, Status, Step } from "../definitions/model.ts";
import type { SizeMeter } from "./limits.ts";

export type ActionStatus = Status | "Cancelled";
export type RunStatus = Exclude<ActionStatus, "Skipped">;

export type RunError = { code: string; message: string };

/** How an action ended. Left out, the status is `Succeeded` and the code is `OK`. */
export interface ActionOutcome {
  status?: ActionStatus;
  code?: string;
  outputs?: Json | undefined;
  error?: RunError | undefined;
  /** Its outputs came from no system and no user. */
  isMadeUp?: boolean | undefined;
}

export interface ActionResult extends ActionOutcome {
  step: Step;
  status: ActionStatus;
  code: string;
  inputs?: Json | undefined;
  /** Both in milliseconds since 1970. */
  startedAt: number;
  endedAt: number;
  /** What its `trackedProperties` gave. */
  tracked?: Json;
  /** How many calls it made, retries and polls included. */
  calls?: number;
  /** For an action in a loop, seen from outside that loop: its result in each pass. */
  passes?: ActionResult[];
  /** The run of the flow that it started. */
  child?: RunResult | undefined;
}

export interface FlowResponse {
  statusCode: number;
  headers: JsonObject;
  body: Json;
}

/** It holds secure data too. Show or keep only what `recordOf` makes of it. */
export interface RunResult {
  flow: Flow;
  id: string;
  status: RunStatus;
  error: RunError | undefined;
  startedAt: number;
  endedAt: number;
  triggerOutputs: JsonObject;
  parameters: JsonObject;
  /** One for each of `flow.allActions`, in that order. */
  actions: ActionResult[];
  response: FlowResponse | undefined;
  /** It has measured the run's values, so its record need not. */
  sizes: SizeMeter;
}

export interface LoopPass {
  loop: Step;
  index: number;
  /** Only in a Foreach. */
  item?: Json;
}

/** Thrown to fail an action. Its message names no value, since any may be secure. */
export class ActionFailure extends Error {
  override readonly name = "ActionFailure";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function failed(code: string, message: string): ActionOutcome {
  return { status: "Failed", code, error: { code, message } };
}

export function skipped(step: Step, time: number): ActionResult {
  return { step, status: "Skipped", code: "ActionSkipped", startedAt: time, endedAt: time };
}

/** Each pass of an action in loops, however deep they are, or else the action itself. */
export function passesOf<Action extends { passes?: Action[] | undefined }>(action: Action): Action[] {
  return action.passes?.flatMap(passesOf) ?? [action];
}

/** The results of the actions that have ended, at the top of a run or in one pass of a loop. */
export class Frame {
  readonly results = new Map<Step, ActionResult>();
  /** What the keys of its actions begin with. */
  readonly prefix: string;
  /** Its own and those around it, innermost first. */
  readonly passes: LoopPass[];
  readonly #outer: Frame | undefined;

  constructor(prefix: string, passes: LoopPass[] = [], outer?: Frame) {
    this.prefix = prefix;
    this.passes = passes;
    this.#outer = outer;
  }

  enter(pass: LoopPass): Frame {
    return new Frame(`${this.prefix}${pass.loop.name}[${pass.index}]/`, [pass, ...this.passes], this);
  }

  resultOf(step: Step): ActionResult | undefined {
    return this.results.get(step) ?? this.#outer?.resultOf(step);
  }

  /** Gives each action of a loop that has ended one result for all of its passes. */
  summarizeLoop(loop: Step, frames: Frame[]): void {
    const all = frames.flatMap(({ results }) => [...results.values()]);
    for (const [step, passes] of groupBy(all, ({ step }) => step)) {
      const representative = loop.type === "Until" ? passes.at(-1) : worstOf(passes);
      if (!representative) continue;
      const outputs = loop.type === "Until" ? representative.outputs : passes.map((pass) => pass.outputs ?? null);
      this.results.set(step, { ...representative, ...spanOf(passes), outputs, passes });
    }
  }
}

function worstOf(passes: ActionResult[]): ActionResult | undefined {
  const ran = passes.filter(({ status }) => status !== "Skipped");
  return ran.find(({ status }) => status !== "Succeeded") ?? ran[0] ?? passes[0];
}

function spanOf(passes: ActionResult[]): Pick<ActionResult, "startedAt" | "endedAt" | "isMadeUp"> {
  return {
    startedAt: passes.reduce((first, { startedAt }) => Math.min(first, startedAt), Infinity),
    endedAt: passes.reduce((last, { endedAt }) => Math.max(last, endedAt), 0),
    isMadeUp: passes.some(({ isMadeUp }) => isMadeUp),
  };
}
