// All that a running flow can reach. Given the same seed, and the same answers in the same order, a run does the
// same: the interpreter waits for nothing else. That is what lets a run be resumed, and a drill be played again.

import { createHash } from "node:crypto";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Flow, Step } from "../definitions/model.ts";
import type { Pace } from "./pace.ts";

/** If one of its promises is rejected, the run halts where it is, and `runFlow` is rejected with the same error. */
export interface World {
  /** `guid()`, `rand()` and the delays of retries follow from it. */
  seed: string;
  /** Milliseconds since 1970. */
  now(): number;
  /** Once `signal` is aborted, the run no longer listens, and the promise need not settle. */
  sleepUntil(time: number, signal: AbortSignal): Promise<void>;
  /** The same holds for `signal` here. */
  call(call: Call, signal: AbortSignal): Promise<Answer>;
  /** Where the `callback` call of this action will be answered from. */
  callbackUrl(site: Site): string;
  /** Keeps a retry policy from starting a child flow again, and so from repeating the effects that it has had. */
  startsChildOnce?: boolean;
  /** Once it is aborted, the run and its child flows end as `Cancelled`, with what they have done so far. */
  cancellation?: AbortSignal;
  /** Is awaited before each action that is not skipped. */
  before?(site: Site): Promise<void>;
  /** Without one, a run keeps the event loop until it waits for something. */
  pace?: Pace;
}

/** One action in one pass of the loops around it. */
export interface Site {
  flow: Flow;
  step: Step;
  /** Unique in the run and its child flows, and the same when it is played again: `Each_line[3]/Post`. */
  key: string;
}

export interface Call extends Site {
  /**
   * - `http`: a request, with `inputs` as an HTTP action has them.
   * - `poll`: the same, to the `Location` of a 202. `referrer` is the `uri` that was first called.
   * - `connector`: `step.operation`, with its parameters as `inputs`. One that waits for a person answers late.
   * - `callback`: the wait for a POST to `callbackUrl`.
   * - `foreign`: an action that the interpreter cannot run, such as code, or a child flow that it was not given.
   */
  kind: "http" | "poll" | "connector" | "callback" | "foreign";
  inputs: JsonObject;
  /** Those of its run. */
  parameters: JsonObject;
  /** Counts the calls of this site from 1, retries and polls included. */
  number: number;
}

export type Answer = Reply | NoReply;

export interface Reply {
  kind: "reply";
  statusCode: number;
  headers: JsonObject;
  body: Json;
  /** Further outputs, which some `foreign` actions have beside their body. */
  beside?: JsonObject;
  isMadeUp?: boolean;
  /** Keeps the retry policy from making the call again. */
  isFinal?: boolean;
}

/** The connection failed or timed out. As in the cloud, the action's retry policy applies. */
export interface NoReply {
  kind: "no-reply";
  message: string;
  /** Another try would end in the same way, so none is made. */
  isFinal?: boolean;
}

const NO_BYTES = Buffer.alloc(0);

export function isSuccess(answer: Pick<Reply, "kind" | "statusCode"> | NoReply): boolean {
  return answer.kind === "reply" && answer.statusCode < 300;
}

/** Numbers in [0, 1) that follow from the names alone, so that no action's draws depend on another's. */
export function randomFrom(...names: string[]): () => number {
  let digest = NO_BYTES;
  let offset = 0;
  return () => {
    if (offset === digest.length) {
      digest = createHash("sha512").update(JSON.stringify(names)).update(digest).digest();
      offset = 0;
    }
    offset += 4;
    return digest.readUInt32BE(offset - 4) / 2 ** 32;
  };
}
