// Actions that stand where the services do not allow them, or lack what they cannot do without.
import type { DefinitionDefect } from "./defects.ts";
import type { Flow, Step } from "./model.ts";
import { containersOf } from "./order.ts";
import { isOneOf } from "./step-types.ts";
import { callsIn, literalText, templatesOf } from "./templates.ts";
import { valueAt } from "./values.ts";
import { variableWrittenBy } from "./variables.ts";

interface Misuse {
  appliesTo(step: Step, flow: Flow): boolean;
  /** Follows the action's name. */
  problem: string;
  mend: string;
  /** Whether a run here, which always has a caller, can go ahead all the same. */
  canRun?: boolean;
}

const MISUSES: Misuse[] = [
  {
    appliesTo: ({ writtenType }) => writtenType === "",
    problem: "has no type.",
    mend: 'Give it a "type", such as Compose or Http.',
  },
  {
    appliesTo: (step) => step.type === "Terminate" && isInLoop(step),
    problem: "ends the run from inside a loop.",
    mend: "Set a variable here, and terminate after the loop.",
  },
  {
    appliesTo: (step) => step.type === "Response" && isInLoop(step),
    problem: "responds from inside a loop.",
    mend: "Collect the answer in a variable, and respond after the loop.",
  },
  {
    appliesTo: ({ type }, { triggers }) => type === "Response" && triggers.some(recurs),
    problem: "responds, but a flow that starts on a schedule or by polling has no caller.",
    mend: "Remove it, or start the flow with a request trigger.",
    canRun: true,
  },
  {
    appliesTo: ({ type, within }) => type === "InitializeVariable" && within !== undefined,
    problem: "initializes a variable inside a scope, a condition or a loop.",
    mend: "Move it to the top level of the flow, and use Set variable here.",
  },
  {
    appliesTo: (step) => step.type === "SetVariable" && readsOwnVariable(step),
    problem: "reads the variable that it sets.",
    mend: "Work out the value in a Compose before it, or use Increment or Append.",
  },
];

export function misuseDefects(flow: Flow): DefinitionDefect[] {
  return defectsOf(flow, MISUSES);
}

export function unrunnableMisuses(flow: Flow): DefinitionDefect[] {
  return defectsOf(
    flow,
    MISUSES.filter(({ canRun }) => !canRun),
  );
}

function defectsOf(flow: Flow, misuses: Misuse[]): DefinitionDefect[] {
  return flow.allActions.flatMap((step) =>
    misuses
      .filter(({ appliesTo: isIn }) => isIn(step, flow))
      .map(({ problem: fault, mend }) => ({ step, path: step.path, message: `"${step.name}" ${fault}`, mend })),
  );
}

function isInLoop(step: Step): boolean {
  return containersOf(step).some(({ type }) => isOneOf(type, ["Foreach", "Until"]));
}

function recurs({ type, json }: Step): boolean {
  return type === "Recurrence" || valueAt(json, "recurrence") !== undefined;
}

function readsOwnVariable(step: Step): boolean {
  const read = callsIn(templatesOf(step), "variables").flatMap(({ args }) => literalText(args[0])?.toLowerCase() ?? []);
  return read.includes(variableWrittenBy(step)?.toLowerCase() ?? "");
}
