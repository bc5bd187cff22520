import { groupBy, memoised } from "../../core/collections.ts";
import type { Json } from "../../core/json.ts";
import { type Flow, isOneOf, type Step, VARIABLE_WRITES } from "./model.ts";
import { byName, listAt, textAt, valueAt } from "./values.ts";

export interface DeclaredVariable {
  name: string;
  /** In lower case. */
  type: string;
  /** The template of the initial value. */
  value: Json | undefined;
  initializer: Step;
  /** The actions that change the variable after it is initialized. */
  writers: Step[];
}

/** The flow's variables, in the file's order. A variable that is initialized twice appears twice. */
export const variablesOf = memoised((flow: Flow): DeclaredVariable[] => readVariables(flow.allActions));

/** Finds a flow's variable by name in any letter case. An exact match wins. */
export const variableNamed = memoised((flow: Flow) => byName(variablesOf(flow)));

/** The name of the variable that the action changes. */
export function variableWrittenBy(step: Step): string | undefined {
  return isOneOf(step.type, VARIABLE_WRITES) ? textAt(step.inputs, "name") : undefined;
}

function readVariables(actions: Step[]): DeclaredVariable[] {
  const writersByName = groupBy(actions, (step) => variableWrittenBy(step)?.toLowerCase());
  return actions
    .filter(({ type }) => type === "InitializeVariable")
    .flatMap((initializer) =>
      listAt(initializer.inputs, "variables").map((declaration) => {
        const name = textAt(declaration, "name") ?? "";
        const writers = writersByName.get(name.toLowerCase()) ?? [];
        const type = textAt(declaration, "type")?.toLowerCase() ?? "";
        return { name, type, value: valueAt(declaration, "value"), initializer, writers };
      }),
    );
}
