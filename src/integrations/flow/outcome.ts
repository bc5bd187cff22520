import type { Outcome } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import type { Firing } from "../../wdl/interpreter/index.ts";
import { EffectInDoubt } from "./caller.ts";
import { outcomeOfRun } from "./run-outcome.ts";
import type { JobRuns } from "./runs.ts";
import type { ExecutionEnd } from "./sitting.ts";

/** Neither is the run's fault, and its journal stands. */
const INTERRUPTIONS = ["store-unavailable", "lease-lost"];
const REFUSED = "The trigger refused some data. To see why, try the payload with onceflow run --mock.";

export function waiting(detail: string, retryAfterMs = 0): Outcome {
  return { kind: "pending", wait: { for: "timer" }, detail, retryAfterMs };
}

export function outcomeOfExecution(parting: ExecutionEnd, runs: JobRuns, now: number): Outcome {
  switch (parting.how) {
    case "ended":
      return runs.ended === 0 ? outcomeWithoutRuns(runs.firings) : outcomeOfEndedRuns(runs);
    case "asleep":
      return waiting(`The run sleeps until ${new Date(parting.until).toISOString()}.`, parting.until - now);
    case "stopped":
      return waiting("The run was put aside between two steps.");
    case "halted":
      return outcomeOfError(parting.error);
  }
}

/** Throws again what was not foreseen. */
export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof EffectInDoubt) return { kind: "unknown", detail: error.message };
  if (!(error instanceof Problem)) throw error;
  if (INTERRUPTIONS.includes(error.code)) return waiting(`The run was interrupted. ${error.details.problem}`);
  return { kind: "permanent", detail: error.message };
}

/** The conditions are not quoted, since one may compare with a secret. */
function outcomeWithoutRuns(firings: Firing[]): Outcome {
  if (firings.some(isRefused)) return { kind: "invalid", detail: `No run started. ${REFUSED}` };
  const why = firings.length === 0 ? "splitOn found no elements" : "a trigger condition is false";
  return { kind: "done", detail: `No run started: ${why}.` };
}

function isRefused({ heldBack, isFiltered }: Firing): boolean {
  return heldBack !== undefined && !isFiltered;
}

function outcomeOfEndedRuns({ firings, ended, failed, kept: [first] }: JobRuns): Outcome {
  if (first && firings.length === 1) return outcomeOfRun(first.result);
  const detail = `Of ${firings.length} elements, ${ended} started a run, and ${failed} of those failed.`;
  if (failed > 0) return { kind: "permanent", detail };
  if (!firings.some(isRefused)) return { kind: "done", detail };
  return { kind: "invalid", detail: `${detail} ${REFUSED}` };
}
