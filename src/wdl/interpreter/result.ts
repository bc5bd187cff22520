import type { Json, JsonObject } from "../../core/json.ts";
import type { Flow, Status, Step } from "../definitions/model.ts";
import type { SizeMeter } from "./sizes.ts";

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
