import { closest, distance } from "fastest-levenshtein";
import { remembered } from "../../../../core/remembered.ts";
import type { Flow } from "../../../../wdl/definitions/model.ts";
import { containersOf } from "../../../../wdl/definitions/order.ts";
import { earlyReferenceDefects, type Reference, referencesOf } from "../../../../wdl/definitions/references.ts";
import { variablesOf } from "../../../../wdl/definitions/variables.ts";
import type { Fault, Rule } from "../../rule.ts";

const FIXES: Record<Reference["kind"], string> = {
  action: "Pick the value again from the dynamic content. Spaces in an action's name are written as underscores.",
  loop: "Name an Apply to each or Do until that this action is inside.",
  variable: "Add an Initialize variable action for it at the top of the flow.",
  parameter: "Declare the parameter, or pick the environment variable again from the dynamic content.",
};

/** A near spelling is found by comparing with every name, so very many mistakes get no hint after the first ones. */
const MOST_COMPARISONS = 100_000;

export const unknownReference: Rule = {
  id: "unknown-reference",
  topic: "validity",
  severity: "error",
  title: "Names something that is not there",
  why: "The flow cannot be saved or imported, or the action fails when it is reached.",
  *find(flow) {
    let comparisons = 0;
    for (const step of [...flow.triggers, ...flow.allActions]) {
      for (const reference of referencesOf(step)) {
        const names = namesFor(reference, flow);
        if (!names || inLowerCase(names).has(reference.name.toLowerCase())) continue;
        comparisons += names.length;
        yield unknown(reference, comparisons <= MOST_COMPARISONS ? names : []);
      }
    }
  },
};

export const earlyReference: Rule = {
  id: "reference-before-run",
  topic: "validity",
  severity: "error",
  title: "Reads an action that has not run yet",
  why: "An action may only read those that it runs after, so the flow cannot be saved or imported.",
  find: earlyReferenceDefects,
};

/** Undefined where the definition does not tell. */
function namesFor({ kind, name, step }: Reference, flow: Flow): string[] | undefined {
  switch (kind) {
    case "action":
      return namesIn(flow).actions;
    case "loop":
      return namesOf([step, ...containersOf(step)].filter(({ type }) => type === "Foreach" || type === "Until"));
    case "variable":
      return namesIn(flow).variables;
    case "parameter": {
      // The service supplies those with a `$`, and a Standard workflow keeps its own in a file beside it.
      const isElsewhere = name.startsWith("$") || (flow.origin === "logic-apps" && flow.parameters.length === 0);
      return isElsewhere ? undefined : namesIn(flow).parameters;
    }
  }
}

const namesIn = remembered((flow: Flow) => ({
  actions: namesOf(flow.allActions),
  variables: namesOf(variablesOf(flow)),
  parameters: [...namesOf(flow.parameters), ...Object.keys(flow.parameterValues)],
}));

const inLowerCase = remembered((names: string[]) => new Set(names.map((name) => name.toLowerCase())));

function namesOf(all: { name: string }[]): string[] {
  return all.map(({ name }) => name);
}

function unknown({ kind, name, step, path }: Reference, names: string[]): Fault {
  const nearest = names.length > 0 ? closest(name, names) : undefined;
  const hint = nearest && distance(name, nearest) <= name.length / 3 ? `Did you mean "${nearest}"? ` : "";
  const fault = kind === "loop" ? "which it is not inside" : "which the flow does not have";
  return { step, path, message: `"${step.name}" names the ${kind} "${name}", ${fault}.`, mend: hint + FIXES[kind] };
}
