// The actions, loops, variables and parameters that a step names.
import { groupBy } from "../../core/group-by.ts";
import { remembered } from "../../core/remembered.ts";
import type { DefinitionDefect } from "./defects.ts";
import type { Flow, JsonPath, Step } from "./model.ts";
import { allIn, endedBefore, outwards } from "./order.ts";
import { has, NO_STEPS, only, unionOf } from "./step-sets.ts";
import { callsIn, literalText, templatesOf } from "./templates.ts";
import { variablesOf, variableWrittenBy } from "./variables.ts";

/** The functions whose first argument names each kind of thing. */
const NAMING_FUNCTIONS = {
  action: ["actions", "outputs", "body", "result", "actionbody", "actionoutputs", "formdatavalue", "multipartbody"],
  loop: ["items", "iterationindexes"],
  variable: ["variables"],
  parameter: ["parameters"],
};

type ReferenceKind = keyof typeof NAMING_FUNCTIONS;

export interface Reference {
  kind: ReferenceKind;
  name: string;
  step: Step;
  path: JsonPath;
}

/** Each thing that the step names, once. */
export const referencesOf = remembered((step: Step): Reference[] => {
  const inTemplates = templatesOf(step).flatMap((template) =>
    callsIn([template]).flatMap((call) => {
      const kind = (Object.keys(NAMING_FUNCTIONS) as ReferenceKind[]).find((one) =>
        NAMING_FUNCTIONS[one].includes(call.name.toLowerCase()),
      );
      const name = literalText(call.args[0]);
      return kind && name ? { kind, name, step, path: template.path } : [];
    }),
  );
  const written = variableWrittenBy(step);
  const all: Reference[] = written
    ? [...inTemplates, { kind: "variable", name: written, step, path: step.path }]
    : inTemplates;
  return [...new Map(all.map((one) => [`${one.kind} ${one.name}`, one])).values()];
});

export function earlyReferenceDefects(flow: Flow): DefinitionDefect[] {
  return flow.allActions.flatMap((step) => {
    const references = referencesOf(step).filter(({ kind }) => kind === "action" || kind === "variable");
    return references.flatMap(({ kind, name, path }) => {
      const source = kind === "action" ? flow.action(name) : initializerOf(name, flow);
      if (!source || has(readableFrom(step), source) || path.includes("trackedProperties")) return [];
      return {
        step,
        path,
        message: `"${step.name}" needs "${source.name}", but does not run after it.`,
        mend: `Move it below "${source.name}", or add that action under Settings, Run after.`,
      };
    });
  });
}

/** A Do until tests its condition after its body, which can also see its own last pass. */
const readableFrom = outwards((step: Step) =>
  unionOf([
    endedBefore(step),
    step.type === "Until" ? allIn(step) : NO_STEPS,
    step.within ? only(step.within.owner) : NO_STEPS,
  ]),
);

const declarationsOf = remembered((flow: Flow) => groupBy(variablesOf(flow), ({ name }) => name.toLowerCase()));

function initializerOf(name: string, flow: Flow): Step | undefined {
  return declarationsOf(flow).get(name.toLowerCase())?.[0]?.initializer;
}
