// The order of a flow's steps. For a given step: which steps contain it, which end before it begins, and which begin
// after it has ended.

import { memoised } from "../../core/collections.ts";
import type { Step } from "./model.ts";
import { has, type StepSet, setOf, setOfOne, sizeOf, unionOf, unionOverReachable } from "./step-sets.ts";

/** The scopes, conditions and loops around the step, innermost first. */
export function containersOf(step: Step): Step[] {
  const containers: Step[] = [];
  for (let owner = step.within?.owner; owner; owner = owner.within?.owner) containers.push(owner);
  return containers;
}

/** The siblings that the step's `runAfter` names. */
export function directlyBefore({ runAfter }: Step): Step[] {
  return runAfter.map(({ step }) => step).filter((step) => step !== undefined);
}

/** The set of the step and of the actions nested in it at any depth. */
export function stepAndNested(step: Step): StepSet {
  return step.branches.length === 0 ? setOfOne(step) : containerAndNested(step);
}

const containerAndNested = memoised(
  (step: Step): StepSet =>
    unionOf([setOfOne(step), ...step.branches.flatMap(({ actions }) => actions.map(stepAndNested))]),
);

/** The step and the siblings that it waits for, directly or not, with their nested actions. */
const upTo = unionOverReachable(directlyBefore, stepAndNested);

/** The step and the siblings that wait for it, directly or not, with their nested actions. */
export const onwardsFrom = unionOverReachable(({ successors }: Step) => successors, stepAndNested);

/**
 * The actions that are sure to have ended or been skipped when the step begins. Inside a loop, only the current pass
 * counts.
 */
export const endedBefore = unionOverContainers((step: Step) =>
  unionOf(directlyBefore(step).map((earlier) => upTo(earlier))),
);

/** The actions that begin only after the step has ended or been skipped. */
export const begunAfter = unionOverContainers((step: Step) =>
  unionOf(step.successors.map((later) => onwardsFrom(later))),
);

export function endsBefore(first: Step, second: Step): boolean {
  return has(endedBefore(second), first);
}

/** Sorts siblings by how many of the others each waits for. Ties keep their order. */
export function inRunOrder(siblings: Step[]): Step[] {
  const among = setOf(siblings);
  const ranked = siblings.map((step) => ({ step, rank: sizeOf(endedBefore(step) & among) }));
  return ranked.sort((one, other) => one.rank - other.rank).map(({ step }) => step);
}

/** Makes a function that gives the union of `setAt` over a step and all of its containers. */
export function unionOverContainers<Rest extends unknown[]>(
  setAt: (step: Step, ...rest: Rest) => StepSet,
): (step: Step, ...rest: Rest) => StepSet {
  return unionOverReachable<Step, Rest>((step, ..._) => (step.within ? [step.within.owner] : []), setAt);
}

export function isForeach({ type }: Step): boolean {
  return type === "Foreach";
}
