// What makes a definition impossible to run. The services refuse to save a flow that has any of these.

import { ExpressionError } from "../expressions/error.ts";
import { compileInFlow } from "../expressions/index.ts";
import { type Dependency, type Flow, type JsonPath, STATUSES, type Step } from "./model.ts";
import { directlyBefore } from "./order.ts";
import { byComponent } from "./reach.ts";
import { templatesOf } from "./templates.ts";
import { variablesOf } from "./variables.ts";

export interface DefinitionDefect {
  step: Step;
  path: JsonPath;
  message: string;
  mend: string;
}

export function syntaxDefects(flow: Flow): DefinitionDefect[] {
  return [...flow.triggers, ...flow.allActions].flatMap((step) =>
    templatesOf(step).flatMap(({ text, path }) => {
      const details = compileError(text)?.details;
      if (!details) return [];
      return {
        step,
        path,
        message: `An expression of "${step.name}" is not valid. ${details.problem}`,
        mend: details.mend,
      };
    }),
  );
}

export function runAfterDefects(flow: Flow): DefinitionDefect[] {
  const links = flow.allActions.flatMap((step) =>
    step.runAfter.flatMap((dependency) => {
      const words = linkProblem(step, dependency, flow);
      return words ? { step, path: [...step.path, "runAfter", dependency.name], ...words } : [];
    }),
  );
  return [...links, ...cycleDefects(flow)];
}

export function nameDefects(flow: Flow): DefinitionDefect[] {
  const actions = duplicatesByName(flow.allActions).map((step) => ({
    step,
    path: step.path,
    message: `Another action is named "${step.name}" as well.`,
    mend: "Rename one of them. A name must be unique in the whole flow, also across scopes and branches.",
  }));
  const variables = duplicatesByName(variablesOf(flow)).map(({ name, initializer }) => ({
    step: initializer,
    path: initializer.path,
    message: `The variable "${name}" is initialized a second time.`,
    mend: "Use Set variable here, or give this variable a name of its own.",
  }));
  return [...actions, ...variables];
}

function compileError(text: string): ExpressionError | undefined {
  try {
    compileInFlow(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return error;
  }
}

function linkProblem(step: Step, link: Dependency, flow: Flow): Pick<DefinitionDefect, "message" | "mend"> | undefined {
  const opening = `"${step.name}" runs after "${link.name}"`;
  if (!link.step) {
    const reason = flow.action(link.name) ? "is in another scope or branch" : "does not exist";
    return {
      message: `${opening}, which ${reason}.`,
      mend: "Under Settings, Run after, choose an action beside this one.",
    };
  }
  if (link.invalidStatuses.length === 0 && link.statuses.length > 0) return undefined;
  const fault =
    link.invalidStatuses.length > 0 ? `"${link.invalidStatuses[0]}", which is not a status` : "no status at all";
  return { message: `${opening} on ${fault}.`, mend: `Use one or more of ${STATUSES.join(", ")}.` };
}

/** The actions that all wait for one another, or else the action alone. */
const cycleOf = byComponent(directlyBefore, (members: Step[]) => members);

function cycleDefects({ allActions }: Flow): DefinitionDefect[] {
  const told = new Set<Step[]>();
  return allActions.flatMap((step) => {
    const ring = cycleOf(step);
    if (told.has(ring) || (ring.length === 1 && !step.successors.includes(step))) return [];
    told.add(ring);
    return {
      step,
      path: [...step.path, "runAfter"],
      message: `"${step.name}" runs after itself, directly or through other actions, so it can never start.`,
      mend: "Under Settings, Run after, remove the link that leads back. To repeat actions, use Do until.",
    };
  });
}

function duplicatesByName<Named extends { name: string }>(all: Named[]): Named[] {
  const first = new Map(all.toReversed().map((one) => [one.name.toLowerCase(), one]));
  return all.filter((one) => first.get(one.name.toLowerCase()) !== one);
}
