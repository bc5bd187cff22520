// The messages between Onceflow and a handler's process. JSON travels as text, so that long numbers keep their digits.

import type { HandlerContext, HandlerEvent, HandlerFile } from "../../core/handler.ts";
import type { EffectName } from "../../core/ledger/effect.ts";

/** The child's end of a pipe that is never written to. When it closes, the child knows that Onceflow is gone. */
export const LIFELINE_FD = 4;

export interface HandlerJob {
  event: Omit<HandlerEvent, "body" | "bytes" | "file"> & { bytes: Uint8Array };
  file: Omit<HandlerFile, "stream"> | undefined;
  context: Omit<HandlerContext, "signal" | "once">;
  /** The ledger scope of the effects for which the handler names none. */
  scope: string;
  keepsReply: boolean;
}

export type OnceRequest = EffectName &
  ({ verb: "claim" } | { verb: "complete"; result: string } | { verb: "fail" } | { verb: "doubt"; why: string });

export type OnceAnswer =
  | { status: "ok" }
  | { status: "done"; result: string }
  /** `refused`: the effect was not started. `in-doubt`: it may have happened, and the ledger does not say so. */
  | { status: "refused" | "in-doubt"; why: string };

/** The next bytes, or null at the end. */
export type FileChunkAnswer = { chunk: Uint8Array | null } | { why: string };

/**
 * `retry-later`, `rejected` and `outcome-unknown` are for thrown errors that say what happened, such as `RetryLater`,
 * `Rejection` and `OutcomeUnknown`. Any other error is `threw`.
 */
export type HandlerResult =
  | { how: "returned"; reply?: string | undefined; replyError?: string | undefined }
  | { how: "threw" | "retry-later" | "rejected" | "outcome-unknown"; error: string };

export interface ModuleLoadFailure {
  cause: "missing" | "no-function" | "error" | "exit";
  /** What the module threw, or how its process ended. */
  error?: string | undefined;
}

export type MessageToChild =
  /**
   * Sent before each job, which follows only after the reply `ready`. So if the process is dead or blocked, the job has
   * surely not started, and can be retried.
   */
  | { type: "ready?" }
  | { type: "run"; job: HandlerJob }
  | { type: "abort"; why: string }
  | { type: "answer"; id: number; answer: OnceAnswer | FileChunkAnswer };

export type MessageFromChild =
  | { type: "ready" }
  | { type: "not-loaded"; failure: ModuleLoadFailure }
  | { type: "ledger"; id: number; request: OnceRequest }
  | { type: "read-file"; id: number; stream: number }
  | { type: "close-file"; stream: number }
  | { type: "ended"; result: HandlerResult }
  | { type: "crashed"; error: string };
