import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { containersOf } from "../../../../wdl/definitions/order.ts";
import { valueAt } from "../../../../wdl/definitions/values.ts";
import { variablesOf } from "../../../../wdl/definitions/variables.ts";
import type { Fault, Rule } from "../../rule.ts";

interface Limit<Subject> {
  most: number;
  /** What is counted, in the plural. */
  unit: string;
  measure(subject: Subject): number;
  mend: string;
}

const SPLIT = "Move a part of the work into a child flow.";
const LOWER = "Lower it in the step's Settings.";

const OF_FLOW: Limit<Flow>[] = [
  { most: 500, unit: "actions", measure: ({ allActions }) => allActions.length, mend: SPLIT },
  {
    most: 250,
    unit: "variables",
    measure: (flow) => variablesOf(flow).length,
    mend: "Use Compose for values that never change.",
  },
  {
    most: 10,
    unit: "triggers",
    measure: ({ triggers }) => triggers.length,
    mend: "Give some of them a flow of their own.",
  },
];

const OF_STEP: Limit<Step>[] = [
  { most: 80, unit: "characters in its name", measure: ({ name }) => name.length, mend: "Rename it." },
  { most: 8, unit: "levels of nesting", measure: (step) => containersOf(step).length, mend: SPLIT },
  {
    most: 25,
    unit: "cases",
    measure: casesOf,
    mend: "Look the value up in an object, or put a second Switch under Default.",
  },
  { most: 5_000, unit: "passes", measure: setting("limit", "count"), mend: "Lower Count under the loop's limits." },
  { most: 90, unit: "retries", measure: setting("inputs", "retryPolicy", "count"), mend: LOWER },
  {
    most: 50,
    unit: "passes at once",
    measure: setting("runtimeConfiguration", "concurrency", "repetitions"),
    mend: LOWER,
  },
  { most: 100, unit: "runs at once", measure: setting("runtimeConfiguration", "concurrency", "runs"), mend: LOWER },
];

export const overLimit: Rule = {
  id: "over-limit",
  topic: "validity",
  severity: "error",
  title: "Past a published limit",
  why: "The service refuses to save or import the flow.",
  find: (flow) => [
    ...OF_FLOW.flatMap((limit) => excess(limit, flow, "The flow")),
    ...OF_STEP.flatMap((limit) =>
      [...flow.triggers, ...flow.allActions].flatMap((step) =>
        excess(limit, step, `"${step.name}"`).map((fault) => ({ step, ...fault })),
      ),
    ),
  ],
};

function excess<Subject>({ most, unit, measure, mend }: Limit<Subject>, subject: Subject, name: string): Fault[] {
  const count = measure(subject);
  return count > most ? [{ message: `${name} has ${count} ${unit}, and the limit is ${most}.`, mend }] : [];
}

function casesOf({ branches }: Step): number {
  return branches.filter(({ kind }) => kind === "case").length;
}

function setting(...keys: string[]): (step: Step) => number {
  return ({ json }) => {
    const value = valueAt(json, ...keys);
    return typeof value === "number" ? value : 0;
  };
}
