import type { Flow } from "../../wdl/definitions/model.ts";
import { type ActionRecord, passesOf, type RunRecord } from "../../wdl/interpreter/index.ts";

/** The runs that one firing of the trigger started. */
export interface TriggeredRuns {
  /** Several if the trigger splits a list into runs (`splitOn`). Empty if the trigger's conditions let no run start. */
  runs: RunRecord[];
  /** For each run that did not start, the reason. */
  heldBack: string[];
  /** The inputs that the mock generated, because the user gave none. */
  madeUp: { trigger: boolean; parameters: string[] };
}

export interface CaseOutcome extends TriggeredRuns {
  /** The name of the case in the mock file. */
  name: string | undefined;
  /** Whether the case has an `expect`. Without one, its runs are expected to succeed. */
  hasExpectations: boolean;
  /** A sentence for each expectation that was not met. */
  failures: string[];
  /** Real time, not the simulated time of a mocked run. */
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

/** The run that a report shows first: the first run that did not succeed, or else the first run. */
export function leadingRun({ runs }: TriggeredRuns): RunRecord | undefined {
  return runs.find(({ status }) => status !== "Succeeded") ?? runs[0];
}

export function callsOf(action: ActionRecord): number {
  return passesOf(action).reduce((sum, { calls = 0 }) => sum + calls, 0);
}

export function hasMadeUpReply(action: ActionRecord): boolean {
  return passesOf(action).some((pass) => pass.isMadeUp);
}
