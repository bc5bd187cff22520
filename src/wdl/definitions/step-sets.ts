// Sets of one flow's actions, with one bit for each action. The checks keep sets such as "all earlier actions" for
// every action, which as `Set` objects would take too much time and memory in a long flow.

import { byComponent } from "./graph.ts";
import type { Flow, Step } from "./model.ts";

/** Use `|` for a union, `&` for an intersection and `& ~` for a difference. */
export type StepSet = bigint;

export const NO_STEPS: StepSet = 0n;

/** The set of one action. For a trigger, the set is empty. */
export function setOfOne({ index }: Step): StepSet {
  return index === undefined ? NO_STEPS : 1n << BigInt(index);
}

export function setOf(steps: Step[]): StepSet {
  return unionOf(steps.map(setOfOne));
}

export function unionOf(sets: StepSet[]): StepSet {
  return sets.reduce((all, set) => (all === NO_STEPS ? set : set === NO_STEPS ? all : all | set), NO_STEPS);
}

export function has(set: StepSet, { index }: Step): boolean {
  return index !== undefined && ((set >> BigInt(index)) & 1n) === 1n;
}

export function overlap(one: StepSet, other: StepSet): boolean {
  return (one & other) !== NO_STEPS;
}

export function sizeOf(set: StepSet): number {
  const bits = set.toString(2);
  let size = 0;
  for (let at = 0; at < bits.length; at++) if (bits[at] === "1") size++;
  return size;
}

/** The actions of a set, in the order of `allActions`. */
export function* stepsIn(set: StepSet, { allActions }: Flow): Generator<Step> {
  const bits = set.toString(2);
  for (let at = bits.lastIndexOf("1"); at !== -1; at = at === 0 ? -1 : bits.lastIndexOf("1", at - 1)) {
    const step = allActions[bits.length - 1 - at];
    if (step) yield step;
  }
}

/** The first action of the set that passes `test`, in the order of `allActions`. Later actions are not tested. */
export function findIn(set: StepSet, flow: Flow, test: (step: Step) => boolean = () => true): Step | undefined {
  for (const step of stepsIn(set, flow)) if (test(step)) return step;
  return undefined;
}

/** Makes a function that gives the union of `setAt` over a node and all nodes that can be reached from it. */
export function unionOverReachable<Node extends object, Rest extends unknown[]>(
  edgesOf: (node: Node, ...rest: Rest) => Node[],
  setAt: (node: Node, ...rest: Rest) => StepSet,
): (node: Node, ...rest: Rest) => StepSet {
  return byComponent<Node, Rest, StepSet>(edgesOf, (members, below, ...rest) =>
    unionOf([...below, ...members.map((member) => setAt(member, ...rest))]),
  );
}
