import type { Flow } from "../../wdl/definitions/model.ts";
import { type ActionRecord, passesOf, type RunRecord } from "../../wdl/interpreter/index.ts";

/** What came of one output of the trigger. */
export interface TriggeredRuns {
  /** More than one with `splitOn`, and none if the trigger held all back. */
  runs: RunRecord[];
  /** Why no run started, for each that did not. */
  heldBack: string[];
  madeUp: { trigger: boolean; parameters: string[] };
}

export interface CaseOutcome extends TriggeredRuns {
  /** That of its case in the mock file. */
  name: string | undefined;
  /** Whether the mock file says what to expect. If not, it is success. */
  hasExpectations: boolean;
  /** A sentence for each expectation that was not met. */
  failures: string[];
  /** How long it really took. */
  elapsedMs: number;
}

export interface RunReport {
  flow: Flow;
  family: Flow[];
  isMocked: boolean;
  outcomes: CaseOutcome[];
}

export function hasPassed({ failures }: CaseOutcome): boolean {
  return failures.length === 0;
}

/** The run that speaks for all: the first that did not succeed, or else the first. */
export function leadingRun({ runs }: TriggeredRuns): RunRecord | undefined {
  return runs.find(({ status }) => status !== "Succeeded") ?? runs[0];
}

export function callsOf(action: ActionRecord): number {
  return passesOf(action).reduce((sum, { calls = 0 }) => sum + calls, 0);
}

export function isMadeUp(action: ActionRecord): boolean {
  return passesOf(action).some((pass) => pass.isMadeUp);
}
