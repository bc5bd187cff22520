// A flow's error handling. A catch is an action that is set to run after another action fails or times out.
import { groupBy, memoised } from "../../../core/collections.ts";
import { type Json, writeJson } from "../../../core/json.ts";
import { anyReached } from "../../../wdl/definitions/graph.ts";
import { isCondition, sourcesOf } from "../../../wdl/definitions/lineage.ts";
import { type Flow, isOneOf, type RunAfterLink, type Step } from "../../../wdl/definitions/model.ts";
import { containersOf, onwardsFrom, unionOverContainers } from "../../../wdl/definitions/order.ts";
import {
  overlap,
  type StepSet,
  setOf,
  setOfOne,
  unionOf,
  unionOverReachable,
} from "../../../wdl/definitions/step-sets.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";

/** The codes and words with which Dataverse, SharePoint, SQL Server and HTTP report a duplicate key. */
const DUPLICATE_ERROR = /\b(?:409|412|2601|2627|0x80040237|0x80060892)\b|duplicate|already exists|conflict|unique/i;

export function catches({ statuses }: RunAfterLink): boolean {
  return statuses.includes("Failed") || statuses.includes("TimedOut");
}

/** Whether the step runs only after some action has failed or timed out. */
export function isOnFailurePath(step: Step): boolean {
  return [step, ...containersOf(step)].some((one) => followsCatch(one));
}

const followsCatch = anyReached(requiredSuccessesOf, (step) => isCatch(step));

export const isCatch = memoised(({ runAfter }: Step) =>
  runAfter.some((dependency) => catches(dependency) && !dependency.statuses.includes("Succeeded")),
);

/**
 * A step's handlers: the actions set to run if it fails or times out. A step without any takes those of its nearest
 * container that has some.
 */
export function handlersOf(step: Step): Step[] {
  return [step, ...containersOf(step)].map(handlersAt).find((handlers) => handlers.length > 0) ?? [];
}

/** The handlers, the sibling actions that come after them, and all actions nested in either. */
export function actionsFrom(handlers: Step[]): StepSet {
  return unionOf(handlers.map((handler) => onwardsFrom(handler)));
}

/** Whether `step` is or follows a handler of `failed`, with no condition on the way that could stop it. */
export function followsFailureOf(failed: Step, step: Step, flow: Flow): boolean {
  const chain = successChainOf(step);
  return overlap(chain, allHandlersOf(failed)) && !overlap(chain, conditionsIn(flow));
}

/** Whether a condition in or after the handlers tests for a duplicate-key error. */
export function testsForDuplicateError(handlers: Step[], flow: Flow): boolean {
  return handlers.length > 0 && overlap(actionsFrom(handlers), testsForDuplicates(flow));
}

export const conditionsIn = memoised((flow: Flow) => setOf(flow.allActions.filter(isCondition)));

const testsForDuplicates = memoised((flow: Flow): StepSet => {
  const mentionsDuplicate = (value: Json | undefined) => DUPLICATE_ERROR.test(writeJson(value ?? null));
  const dataOperations = setOf(
    flow.allActions.filter(({ type, inputs }) => isOneOf(type, ["Query", "Compose"]) && mentionsDuplicate(inputs)),
  );
  const isTest = (test: Step) =>
    [valueAt(test.json, "expression"), ...test.branches.map(({ value }) => value)].some(mentionsDuplicate) ||
    overlap(sourcesOf(test, flow), dataOperations);
  return setOf(flow.allActions.filter((step) => isCondition(step) && isTest(step)));
});

const handlersAt = memoised((failed: Step): Step[] =>
  failed.successors.filter((next) => linksTo(failed, next).some(catches)),
);

/** The "run after" entries of `next` that name `earlier`. */
export function linksTo(earlier: Step, next: Step): RunAfterLink[] {
  return linksOf(next).get(earlier) ?? [];
}

const linksOf = memoised(({ runAfter }: Step) => groupBy(runAfter, ({ step }) => step));

/** The handlers of a step and of each of its containers. */
const allHandlersOf = unionOverContainers((step: Step) => setOf(handlersAt(step)));

const siblingSuccessChainOf = unionOverReachable(requiredSuccessesOf, setOfOne);

/** A step, its containers, and the sibling actions that must all have succeeded for the step to run. */
const successChainOf = unionOverContainers((step: Step) => siblingSuccessChainOf(step));

function requiredSuccessesOf({ runAfter }: Step): Step[] {
  return runAfter.flatMap(({ step, statuses }) => (step && statuses.join() === "Succeeded" ? step : []));
}
