import { groupBy, memoised } from "../../../core/collections.ts";
import { withAllIn } from "../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { configuredConcurrency, parallelLoopAround } from "../../../wdl/definitions/step-settings.ts";
import { callsIn, literalText, templatesOf } from "../../../wdl/definitions/templates.ts";
import { type DeclaredVariable, variablesOf } from "../../../wdl/definitions/variables.ts";
import { andOthers, type FlowRule, type RuleViolation } from "../rule.ts";

/** A variable that the parallel passes of a loop all write, and may read, at the same time. */
interface Race {
  name: string;
  loop: Step;
  writer: Step;
  reader: Step | undefined;
}

export const variableInParallelLoop: FlowRule = {
  id: "variable-in-parallel-loop",
  topic: "duplicates",
  severity: "error",
  title: "A variable written in a parallel loop",
  why: "All passes share the one variable, so a pass can read what another has just written and act on the wrong item.",
  *find(flow) {
    const races = variablesOf(flow).flatMap((variable) => racesOver(variable, flow));
    for (const inLoop of groupBy(races, ({ loop }) => loop).values()) {
      const worst = inLoop.find(({ reader }) => reader) ?? inLoop[0];
      const others = inLoop.filter((race) => race !== worst);
      if (worst) yield raceViolation(worst, others);
    }
  },
};

function racesOver({ name, writers: all }: DeclaredVariable, flow: Flow): Race[] {
  return [...groupBy(all, (writer) => parallelLoopAround(writer, flow))].flatMap(([loop, writers]) => {
    if (!loop) return [];
    const setters = writers.filter(({ type }) => type === "SetVariable");
    const reads = readsIn(loop).get(name.toLowerCase());
    // A "Filter array" (type Query) of an append-only variable is a safe read: a pass finds its own entry, whatever
    // other passes have added.
    const isAppendOnly = writers.every(({ type }) => type === "AppendToArrayVariable");
    const reader = reads?.find(({ step }) => !(isAppendOnly && step.type === "Query"))?.step;
    // If nothing in the loop reads the variable, only setting a computed value is a race: counting, appending and
    // setting a constant work in any order.
    const setsComputedValue = setters.some((setter) => callsIn(templatesOf(setter)).length > 0);
    const writer = setters[0] ?? writers[0];
    return writer && (reader || (setsComputedValue && !isAddedByDesigner(loop))) ? { name, loop, writer, reader } : [];
  });
}

/**
 * Whether the loop only sets variables. Power Automate's designer adds such a loop unasked when an author picks a field
 * of a list, which usually has one item.
 */
const isAddedByDesigner = memoised(
  (loop: Step) =>
    configuredConcurrency(loop) === undefined &&
    withAllIn(loop).every((step) => step === loop || step.type === "SetVariable"),
);

function raceViolation({ name, loop, writer, reader }: Race, others: Race[]): RuleViolation {
  const outcome = reader
    ? `"${reader.name}" may read another pass's value`
    : "whichever pass ends last decides its value";
  return {
    step: writer,
    // Only a warning if the author did not ask for concurrency, since such a loop may never have more than one item.
    severity: reader && configuredConcurrency(loop) !== undefined ? "error" : "warning",
    message: `"${writer.name}" changes "${name}" while the passes of "${loop.name}" run side by side, so ${outcome}.${andOthers(others)}`,
    mend: `Use a Compose, which each pass has for itself. Or, in the Settings of "${loop.name}", set Concurrency control to 1.`,
    paste: '"runtimeConfiguration": { "concurrency": { "repetitions": 1 } }',
  };
}

/** The actions in a loop that read a variable, by the variable's name in lower case. */
const readsIn = memoised((loop: Step) => {
  const readsOf = (step: Step) =>
    callsIn(templatesOf(step), "variables").map(({ args }) => ({ step, name: literalText(args[0])?.toLowerCase() }));
  return groupBy(withAllIn(loop).slice(1).flatMap(readsOf), ({ name }) => name);
});
