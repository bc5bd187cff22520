// Every text that an author has typed into a flow.

import { isJsonObject, type Json } from "../../../../core/json.ts";
import type { Flow, JsonPath, Step } from "../../../../wdl/definitions/model.ts";
import { textAt } from "../../../../wdl/definitions/values.ts";
import type { Fault } from "../../rule.ts";

export interface Typed {
  text: string;
  /** What it is the value of: a key, a variable, a parameter or a Compose action. */
  label: string;
  /** Such as `The parameter "Region"`. */
  holder: string;
}

interface Owner {
  step: Step | undefined;
  holder: string;
}

/** What holds other steps, or only describes. */
const NOT_OWN = /^(?:actions|else|cases|default|tools|metadata|runAfter)$/i;

/** Gives the faults that `judge` finds in them, each at its text's place. */
export function faultsInStrings(flow: Flow, judge: (typed: Typed) => Fault | undefined): Fault[] {
  const faults: Fault[] = [];

  // One path serves a whole walk, since most texts have no fault and need no copy of it.
  function collect(value: Json | undefined, label: string, path: JsonPath, owner: Owner): void {
    const fault = typeof value === "string" && judge({ text: value, label, holder: owner.holder });
    if (fault) faults.push({ ...fault, step: owner.step, path: [...path] });
    if (!Array.isArray(value) && !isJsonObject(value)) return;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      const own = key === "value" ? textAt(value, "name") : key;
      collect(item, typeof own === "string" ? own : label, path, owner);
      path.pop();
    }
  }

  for (const step of [...flow.triggers, ...flow.allActions]) {
    for (const [key, value] of Object.entries(step.json).filter(([one]) => !NOT_OWN.test(one))) {
      const label = step.type === "Compose" && key === "inputs" ? step.name : key;
      collect(value, label, [...step.path, key], { step, holder: `"${step.name}"` });
    }
  }
  for (const { name, value, environmentVariable } of flow.parameters) {
    const owner = { step: undefined, holder: `The parameter "${name}"` };
    collect(value, environmentVariable ?? name, ["parameters", name], owner);
  }
  return faults;
}
