// Where a step stands in its flow, what has ended before it begins, and what begins after it has ended.

import { remembered } from "../../core/remembered.ts";
import type { Step } from "./model.ts";
import { gathered, has, only, type StepSet, setOf, sizeOf, unionOf } from "./step-sets.ts";

/** Innermost first. */
export function containersOf(step: Step): Step[] {
  const containers: Step[] = [];
  for (let owner = step.within?.owner; owner; owner = owner.within?.owner) containers.push(owner);
  return containers;
}

/** The siblings that its `runAfter` names. */
export function directlyBefore({ runAfter }: Step): Step[] {
  return runAfter.map(({ step }) => step).filter((step) => step !== undefined);
}

/** The step, and the actions at any depth in it. */
export function allIn(step: Step): StepSet {
  return step.branches.length === 0 ? only(step) : allInContainer(step);
}

const allInContainer = remembered(
  (step: Step): StepSet => unionOf([only(step), ...step.branches.flatMap(({ actions }) => actions.map(allIn))]),
);

/** The step and the siblings that it waits for, directly or not, with all that is in them. */
const upTo = gathered(directlyBefore, allIn);

/** The step and the siblings that wait for it, directly or not, with all that is in them. */
export const onwardsFrom = gathered(({ successors }: Step) => successors, allIn);

/** The actions that have ended or been skipped, in the same pass of any loop around both, when the step begins. */
export const endedBefore = outwards((step: Step) => unionOf(directlyBefore(step).map((earlier) => upTo(earlier))));

/** The actions that begin only after the step has ended or been skipped. */
export const begunAfter = outwards((step: Step) => unionOf(step.successors.map((later) => onwardsFrom(later))));

export function endsBefore(first: Step, second: Step): boolean {
  return has(endedBefore(second), first);
}

/** By how many of the others each waits for, and then in their own order. */
export function inRunOrder(siblings: Step[]): Step[] {
  const among = setOf(siblings);
  const ranked = siblings.map((step) => ({ step, rank: sizeOf(endedBefore(step) & among) }));
  return ranked.sort((one, other) => one.rank - other.rank).map(({ step }) => step);
}

/** The union of the sets of a step and of its containers. */
export function outwards<Rest extends unknown[]>(
  setAt: (step: Step, ...rest: Rest) => StepSet,
): (step: Step, ...rest: Rest) => StepSet {
  return gathered<Step, Rest>((step, ..._) => (step.within ? [step.within.owner] : []), setAt);
}

export function isForeach({ type }: Step): boolean {
  return type === "Foreach";
}
