import { type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import type { RunRecord } from "../../../wdl/interpreter/index.ts";
import { type CaseOutcome, hasPassed, leadingRun, type RunReport } from "../outcome.ts";

/**
 * The report's top level describes a single run: the first that went wrong, or else the first. `cases` and `runs` list
 * them all, if there are more.
 */
export function jsonReport({ flow, isMocked, outcomes }: RunReport): string {
  const leading = outcomes.find((one) => !hasPassed(one)) ?? outcomes[0];
  const cases = outcomes.flatMap((one) => (one.name === undefined ? [] : { name: one.name, ...ofOutcome(one, flow) }));
  return writeJson({ ...(leading && ofOutcome(leading, flow)), isMocked, ...(cases.length > 0 && { cases }) });
}

function ofOutcome(outcome: CaseOutcome, flow: Flow): JsonObject {
  const { runs, heldBack, madeUp, failures } = outcome;
  const leading = leadingRun(outcome);
  return {
    ...(leading ? ofRun(leading) : notStarted(flow)),
    passed: hasPassed(outcome),
    failures,
    madeUp,
    ...(heldBack.length > 0 && { heldBack }),
    ...(runs.length > 1 && { runs: runs.map(ofRun) }),
  };
}

function ofRun({ status, actions, response, ...rest }: RunRecord): JsonObject {
  const each = Object.entries(actions).map(([name, one]): [string, Json] => [
    name,
    { ...one, outputs: one.outputs ?? null },
  ]);
  return { status, actions: Object.fromEntries(each), response: response ?? null, ...(rest as JsonObject) };
}

function notStarted({ name, allActions }: Flow): JsonObject {
  const actions = Object.fromEntries(allActions.map((step) => [step.name, { status: "Skipped", outputs: null }]));
  return { status: "Skipped", actions, response: null, flow: name };
}
