// Holds what a mock file expects against the record of a run, so that no message can show a secure value.
import { ExactNumber, isJsonObject, type Json, member, writeJson } from "../../core/json.ts";
import { count } from "../../core/words.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { type ActionRecord, CONCEALED, passesOf, type RunRecord } from "../../wdl/interpreter/index.ts";
import { stepsNamed } from "./choose.ts";
import type { CaseExpectation } from "./mock-file.ts";
import { callsOf, type TriggeredRuns } from "./outcome.ts";
import { excerpt } from "./reports/tree.ts";

type RunExpectation = Omit<CaseExpectation, "runs">;
type ActionExpectation = NonNullable<RunExpectation["actions"]>[string];

/** A sentence for each difference. A run is expected to succeed unless another status is given. */
export function failuresOf({ runs: each, ...all }: CaseExpectation, triggered: TriggeredRuns, flow: Flow): string[] {
  const { runs, heldBack } = triggered;
  const expectedRuns = Array.isArray(each) ? each.length : each;
  if (expectedRuns !== undefined && expectedRuns !== runs.length) {
    return [`Expected ${count(expectedRuns, "run")}, but ${runs.length} started.`];
  }
  if (runs.length === 0) {
    return expectedRuns === 0 || all.status === "Skipped" ? [] : [`No run started. ${heldBack[0]}`];
  }
  return runs.flatMap((run, index) => {
    const expected = { ...all, ...(Array.isArray(each) && each[index]) };
    return runFailures(expected, run, flow).map((text) => (runs.length > 1 ? `Run ${index + 1}: ${text}` : text));
  });
}

function runFailures({ actions = {}, ...own }: RunExpectation, run: RunRecord, flow: Flow): string[] {
  const ofActions = Object.entries(actions).flatMap(([written, expected]) =>
    stepsNamed(written, [flow]).flatMap(({ name }) => actionFailures(expected, run.actions[name], `actions.${name}`)),
  );
  return [...differences({ status: "Succeeded", ...own } as Json, run, ""), ...ofActions];
}

function actionFailures(expected: ActionExpectation, action: ActionRecord | undefined, path: string): string[] {
  if (!action) return [`${path}: the run has no record of it.`];
  const passes = action.passes || action.status !== "Skipped" ? passesOf(action) : [];
  const countsPasses = "passes" in expected && typeof expected.passes === "number";
  const actual = { ...action, calls: callsOf(action), passes: countsPasses ? passes.length : passes };
  return differences(expected as Json, actual, path);
}

/** An object may have more members than are expected. A list must have the same length. */
function differences(expected: Json, actual: Json | undefined, path: string): string[] {
  const isConcealed = typeof actual === "string" && actual.includes(CONCEALED);
  if (isConcealed && expected !== actual) return [`${path}: it is concealed, so it cannot be compared.`];
  if (isJsonObject(expected) && isJsonObject(actual)) {
    return Object.entries(expected).flatMap(([key, value]) =>
      differences(value, member(actual, key), path ? `${path}.${key}` : key),
    );
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    if (expected.length !== actual.length) {
      return [`${path}: expected ${count(expected.length, "item")}, but found ${actual.length}.`];
    }
    return expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  }
  if (isSame(expected, actual ?? null)) return [];
  const found = actual === undefined ? "nothing" : excerpt(writeJson(actual));
  return [`${path}: expected ${excerpt(writeJson(expected))}, but found ${found}.`];
}

/** YAML reads 1.50 as 1.5, while a run keeps the digits that it was given. */
function isSame(expected: Json, actual: Json): boolean {
  if (typeof expected === "number" && actual instanceof ExactNumber) return expected === Number(actual.text);
  return writeJson(expected) === writeJson(actual);
}
