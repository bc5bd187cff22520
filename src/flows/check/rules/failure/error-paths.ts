import { effectOf } from "../../../../wdl/connectors/effects.ts";
import { withAllIn } from "../../../../wdl/definitions/lineage.ts";
import type { Step } from "../../../../wdl/definitions/model.ts";
import type { Rule } from "../../rule.ts";
import { andOthers } from "../duplicates/words.ts";
import { catches, isCatch } from "./catches.ts";

export const noErrorPath: Rule = {
  id: "no-error-path",
  topic: "failure",
  severity: "note",
  title: "No error path",
  why: "A failed run stops half-way and leaves only a line in the run history. Nobody is handed the item.",
  *find({ allActions }) {
    if (!allActions.some(callsOut) || allActions.some(({ runAfter }) => runAfter.some(catches))) return;
    yield {
      message: "The flow calls other systems, and nothing runs if one of those calls fails or times out.",
      mend: 'Put the work in a Scope named Try. After it add a Scope with Run after set to "Has failed" and "Has timed out", which records the item and ends with Terminate as Failed.',
      paste: '"runAfter": { "Try": ["Failed", "TimedOut"] }',
    };
  },
};

export const catchMissesTimeout: Rule = {
  id: "catch-misses-timeout",
  topic: "failure",
  severity: "note",
  title: "A catch that a timeout passes by",
  why: "An action that times out has not failed, so a catch for failures alone is skipped.",
  *find({ allActions }) {
    const dependencies = allActions.flatMap(({ runAfter }) => runAfter);
    const covered = new Set(
      dependencies.filter(({ statuses }) => statuses.includes("TimedOut")).map(({ step }) => step),
    );
    const isBare = ({ runAfter }: Step) =>
      runAfter.some((one) => catches(one) && one.step && !covered.has(one.step) && withAllIn(one.step).some(callsOut));
    const [step, ...others] = allActions.filter((one) => isCatch(one) && !expectsOneError(one) && isBare(one));
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" runs after a failure, but not after a timeout.${andOthers(others)}`,
      mend: 'Under Run after, tick "Has timed out" as well.',
      paste: '["Failed", "TimedOut"]',
    };
  },
};

/** It tests for, or waves through, an error such as "not found". A timeout is then meant to fail the run. */
function expectsOneError(handler: Step): boolean {
  const isEmpty = handler.type === "Scope" && withAllIn(handler).length === 1;
  const followsRead = handler.runAfter.every(({ step }) => step && effectOf(step).kind === "read");
  return handler.type === "If" || isEmpty || followsRead;
}

function callsOut(step: Step): boolean {
  return effectOf(step).kind !== "none";
}
