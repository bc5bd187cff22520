// What a flow's journal holds. Values of the user's are JSON text within it, which keeps their digits and their depth.
import { writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import type { SavedFlow } from "../../wdl/definitions/saved.ts";
import type { Answer, NoReply, Reply } from "../../wdl/interpreter/index.ts";

/** All that a run's course depends on, besides its turns. */
export interface BeginningEntry {
  type: "beginning";
  jobId: number;
  /** These two are the same in every beginning of one journal. */
  runId: string;
  seed: string;
  at: number;
  flows: [SavedFlow, ...SavedFlow[]];
  triggerOutputs: string;
  /** The configuration's, but for secure ones. */
  parameters: string;
}

/** The world's answer to a call, or the end of a sleep. */
export interface CompletionEntry {
  type: "turn";
  /** Counts the calls and sleeps that the run has asked for. */
  request: number;
  at: number;
  /** `isInDoubt`: the effect may have taken place, whatever the answer says. */
  call?: { key: string; inputsHash: string; isEffect: boolean; isInDoubt?: true; answer: SavedAnswer };
}

/** `takeover`: a reprocessed job goes on with an unfinished run. `resumption`: a worker is about to play it back. */
export type JournalEntry =
  BeginningEntry | CompletionEntry | { type: "takeover"; jobId: number } | { type: "resumption" | "end" };

export type SavedAnswer = NoReply | (Omit<Reply, "body"> & { body: string });

export function saveAnswer(answer: Answer): SavedAnswer {
  return answer.kind === "reply" ? { ...answer, body: writeJson(answer.body) } : answer;
}

export function restoreAnswer(saved: SavedAnswer): Answer {
  return saved.kind === "reply" ? { ...saved, body: readJson(saved.body) } : saved;
}
