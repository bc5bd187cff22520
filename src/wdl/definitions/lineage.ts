// Data and control flow. A step's sources are the actions that its values come from. Its deciders are the steps that
// decide whether it runs.

import { groupBy, memoised } from "../../core/collections.ts";
import type { FunctionCall } from "../expressions/parser.ts";
import { withNested } from "./flow.ts";
import { type Flow, isOneOf, type Step, VARIABLE_WRITES } from "./model.ts";
import { containersOf, directlyBefore, isForeach, onwardsFrom, unionOverContainers } from "./order.ts";
import { has, NO_STEPS, type StepSet, setOf, setOfOne, stepsIn, unionOf, unionOverReachable } from "./step-sets.ts";
import { callsIn, literalText, templatesOf } from "./templates.ts";
import { type DeclaredVariable, variableNamed, variablesOf } from "./variables.ts";

const NAMES_AN_ACTION = /^(?:body|outputs|actions|actionBody|actionOutputs|result|items|iterationIndexes)$/i;

/**
 * Actions of these types pass on what they read, so their sources are also their readers' sources. Any other action's
 * output is new data.
 */
const PASS_THROUGH_TYPES = [
  ...(["Compose", "ParseJson", "Query", "Select", "Join", "Table", "Foreach", "If", "Switch"] as const),
  ...(["InitializeVariable", ...VARIABLE_WRITES] as const),
];

/**
 * A node of the data-flow graph. Variables are nodes too, which saves an edge from each of a variable's readers to each
 * of its writers.
 */
type ValueHolder = Step | DeclaredVariable;

/** The actions whose values reach the step, through any number of data operations and variables. */
export const sourcesOf = memoised(
  (step: Step, flow: Flow): StepSet => unionOf(readBy(step, flow).map((holder) => withSources(holder, flow))),
);

/**
 * Of the actions in `among` whose values reach the step, the one whose value passes through the fewest other actions.
 */
export function nearestSourceOf(step: Step, among: StepSet, flow: Flow): Step | undefined {
  const [first, second] = stepsIn(sourcesOf(step, flow) & among, flow);
  if (!second) return first;
  const found = new Set<Step>();
  const expandedVariables = new Set<DeclaredVariable>();
  function add(holder: ValueHolder): void {
    if (isStep(holder)) found.add(holder);
    else if (!expandedVariables.has(holder) && expandedVariables.add(holder)) upstreamOf(holder, flow).forEach(add);
  }
  readBy(step, flow).forEach(add);
  for (const source of found) {
    if (has(among, source)) return source;
    upstreamOf(source, flow).forEach(add);
  }
  return undefined;
}

/** The reverse of `sourcesOf`: the actions that the value of a step or variable reaches. */
export const readersOf = unionOverReachable(
  (holder: ValueHolder, flow: Flow) => (usesIn(flow).passedOn.get(holder) ?? []).map(({ to }) => to),
  (holder, flow) => setOf((usesIn(flow).read.get(holder) ?? []).map(({ to }) => to)),
);

/**
 * The steps that decide whether a step runs: the conditions and loops around it, and the earlier conditions that hold a
 * Terminate.
 */
export const decidersOf = unionOverDeciders<[]>(setOfOne);

/** The actions whose values help to decide whether a step runs, by reaching one of `decidersOf(step)`. */
export const decisiveSourcesOf = unionOverDeciders(sourcesOf);

/**
 * Makes a function that gives the union of `setAt` over the steps that decide whether a step runs (see `decidersOf`).
 */
export function unionOverDeciders<Rest extends unknown[]>(
  setAt: (decider: Step, ...rest: Rest) => StepSet,
): (step: Step, ...rest: Rest) => StepSet {
  const ofTerminatingConditionsUpTo = unionOverReachable<Step, Rest>(
    (step, ..._) => directlyBefore(step),
    (step, ...rest) => unionOf(terminatingConditionsIn(step).map((condition) => setAt(condition, ...rest))),
  );
  return unionOverContainers<Rest>((step, ...rest) => {
    const owner = step.within?.owner;
    const ofOwner = owner && owner.type !== "Scope" ? setAt(owner, ...rest) : NO_STEPS;
    return unionOf([ofOwner, ...directlyBefore(step).map((earlier) => ofTerminatingConditionsUpTo(earlier, ...rest))]);
  });
}

/**
 * If the step is a condition that holds a Terminate, the later actions that the Terminate would prevent. Otherwise
 * empty.
 */
export const decidedAfter = memoised((step: Step): StepSet => {
  if (!terminatingConditionsIn(step).includes(step)) return NO_STEPS;
  const ended = [step];
  for (const one of ended) if (one.within?.owner.type === "Scope") ended.push(one.within.owner);
  return unionOf(ended.flatMap(({ successors }) => successors.map((later) => onwardsFrom(later))));
});

/**
 * The nearest step of `decidersOf(step)` that passes `test`. The conditions and loops around the step are tried before
 * earlier conditions.
 */
export function nearestDecider(step: Step, test: (decider: Step) => boolean): Step | undefined {
  const containers = containersOf(step);
  const around = containers.find((one) => one.type !== "Scope" && test(one));
  if (around) return around;
  for (const later of [step, ...containers]) {
    const earlier = new Set(directlyBefore(later));
    for (const one of earlier) {
      const condition = terminatingConditionsIn(one).find(test);
      if (condition) return condition;
      for (const next of directlyBefore(one)) earlier.add(next);
    }
  }
  return undefined;
}

export function isCondition({ type }: Step): boolean {
  return type === "If" || type === "Switch";
}

/** The step, and the actions nested in it at any depth. */
export function withAllIn(step: Step): Step[] {
  return withNested([step]);
}

/** The conditions that can end the run: the step itself or, if the step is a scope, the conditions inside it. */
function terminatingConditionsIn(step: Step): Step[] {
  if (step.type === "Scope") return step.branches.flatMap(({ actions }) => actions.flatMap(terminatingConditionsIn));
  return isCondition(step) && withAllIn(step).some(({ type }) => type === "Terminate") ? [step] : [];
}

const withSources = unionOverReachable(upstreamOf, (holder: ValueHolder, _: Flow) =>
  isStep(holder) ? setOfOne(holder) : NO_STEPS,
);

function upstreamOf(holder: ValueHolder, flow: Flow): ValueHolder[] {
  if (!isStep(holder)) return [holder.initializer, ...holder.writers];
  // The value of a variable that is set under a condition also depends on that condition.
  const around = isOneOf(holder.type, VARIABLE_WRITES) ? containersOf(holder) : [];
  return isOneOf(holder.type, PASS_THROUGH_TYPES) ? [...around, ...readBy(holder, flow)] : around;
}

/**
 * For each step or variable: the steps and variables that pass its value on (`upstreamOf` reversed), and the actions
 * that read it (`readBy` reversed).
 */
const usesIn = memoised((flow: Flow) => {
  const reversed = <To>(all: To[], edgesOf: (to: To, flow: Flow) => ValueHolder[]) =>
    groupBy(
      all.flatMap((to) => edgesOf(to, flow).map((from) => ({ from, to }))),
      ({ from }) => from,
    );
  return {
    passedOn: reversed<ValueHolder>([...flow.allActions, ...variablesOf(flow)], upstreamOf),
    read: reversed(flow.allActions, readBy),
  };
});

function isStep(holder: ValueHolder): holder is Step {
  return "role" in holder;
}

const readBy = memoised((step: Step, flow: Flow): ValueHolder[] =>
  callsIn(templatesOf(step)).flatMap((call) => holderNamedBy(call, step, flow) ?? []),
);

function holderNamedBy({ name, args }: FunctionCall, step: Step, flow: Flow): ValueHolder | undefined {
  const argument = literalText(args[0]) ?? "";
  if (NAMES_AN_ACTION.test(name)) return flow.action(argument);
  if (/^item$/i.test(name)) return containersOf(step).find(isForeach);
  return /^variables$/i.test(name) ? variableNamed(flow)(argument) : undefined;
}
