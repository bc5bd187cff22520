// A flow's error handling. A catch is an action that is set to run after another action fails or times out.
import { groupBy } from "../../../core/group-by.ts";
import { type Json, writeJson } from "../../../core/json.ts";
import { remembered } from "../../../core/remembered.ts";
import { isCondition, sourcesOf } from "../../../wdl/definitions/lineage.ts";
import type { Dependency, Flow, Step } from "../../../wdl/definitions/model.ts";
import { containersOf, onwardsFrom, outwards } from "../../../wdl/definitions/order.ts";
import { anyReached } from "../../../wdl/definitions/reach.ts";
import { gathered, only, overlap, type StepSet, setOf, unionOf } from "../../../wdl/definitions/step-sets.ts";
import { isOneOf } from "../../../wdl/definitions/step-types.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";

/** How Dataverse, SharePoint, SQL Server and HTTP say that a key is taken. */
const DUPLICATE_ERROR = /\b(?:409|412|2601|2627|0x80040237|0x80060892)\b|duplicate|already exists|conflict|unique/i;

export function catches({ statuses }: Dependency): boolean {
  return statuses.includes("Failed") || statuses.includes("TimedOut");
}

/** Whether it runs only after something has gone wrong. */
export function isOnFailurePath(step: Step): boolean {
  return [step, ...containersOf(step)].some((one) => followsCatch(one));
}

const followsCatch = anyReached(requiredSuccessesOf, (step) => isCatch(step));

export const isCatch = remembered(({ runAfter }: Step) =>
  runAfter.some((dependency) => catches(dependency) && !dependency.statuses.includes("Succeeded")),
);

/** The actions that are set to run when it fails, or when the nearest container with such actions does. */
export function handlersOf(step: Step): Step[] {
  return [step, ...containersOf(step)].map(handlersAt).find((handlers) => handlers.length > 0) ?? [];
}

/** The handlers and the siblings that come after them, with all that is in these. */
export function pathsFrom(handlers: Step[]): StepSet {
  return unionOf(handlers.map((handler) => onwardsFrom(handler)));
}

/** Whether `step` runs though `failed` has failed, with no condition between them that could stop it. */
export function followsFailureOf(failed: Step, step: Step, flow: Flow): boolean {
  const chain = successChainOf(step);
  return overlap(chain, allHandlersOf(failed)) && !overlap(chain, conditionsIn(flow));
}

/** Whether a condition on the handlers' paths looks for the error that a taken key gives. */
export function namesDuplicateError(handlers: Step[], flow: Flow): boolean {
  return handlers.length > 0 && overlap(pathsFrom(handlers), testsForDuplicates(flow));
}

export const conditionsIn = remembered((flow: Flow) => setOf(flow.allActions.filter(isCondition)));

const testsForDuplicates = remembered((flow: Flow): StepSet => {
  const names = (value: Json | undefined) => DUPLICATE_ERROR.test(writeJson(value ?? null));
  const filters = setOf(
    flow.allActions.filter(({ type, inputs }) => isOneOf(type, ["Query", "Compose"]) && names(inputs)),
  );
  const isTest = (test: Step) =>
    [valueAt(test.json, "expression"), ...test.branches.map(({ value }) => value)].some(names) ||
    overlap(sourcesOf(test, flow), filters);
  return setOf(flow.allActions.filter((step) => isCondition(step) && isTest(step)));
});

const handlersAt = remembered((failed: Step): Step[] =>
  failed.successors.filter((next) => linksTo(failed, next).some(catches)),
);

/** How `next` is set to run after `earlier`. */
export function linksTo(earlier: Step, next: Step): Dependency[] {
  return linksOf(next).get(earlier) ?? [];
}

const linksOf = remembered(({ runAfter }: Step) => groupBy(runAfter, ({ step }) => step));

/** Those of the step, and those of each of its containers. */
const allHandlersOf = outwards((step: Step) => setOf(handlersAt(step)));

const siblingSuccessChainOf = gathered(requiredSuccessesOf, only);

/** The step and its containers, and their siblings that must all have succeeded for it to run. */
const successChainOf = outwards((step: Step) => siblingSuccessChainOf(step));

function requiredSuccessesOf({ runAfter }: Step): Step[] {
  return runAfter.flatMap(({ step, statuses }) => (step && statuses.join() === "Succeeded" ? step : []));
}
