import { printNote } from "../../cli/output.ts";
import { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/spelling.ts";
import { childFlowOf, withChildFlows } from "../../wdl/definitions/family.ts";
import type { Flow, ReadError } from "../../wdl/definitions/model.ts";
import { importFlows } from "../../wdl/import/index.ts";
import { checkRunnable } from "../../wdl/interpreter/index.ts";
import { writePlace } from "../check/words.ts";

export interface Chosen {
  flow: Flow;
  /** The flow, and those of its export that it starts, directly or not. */
  family: Flow[];
}

/** The flow with this name or id in any letter case, or else the first that no other starts. */
export async function chooseFlow(path: string, name: string | undefined): Promise<Chosen> {
  const { flows, errors } = await importFlows([path]);
  const [first] = flows;
  if (!first) throw new Problem({ code: "flow-unreadable", problem: "No flow was read.", mend: writeErrors(errors) });
  if (errors.length > 0) printNote(`Some of ${path} was not read.${writeErrors(errors)}`);

  const flow = name === undefined ? (topmost(flows) ?? first) : named(name, flows, path);
  if (name === undefined && flows.length > 1) {
    printNote(`${path} holds ${flows.length} flows. This is "${flow.name}"; --flow chooses another.`);
  }
  const family = withChildFlows(flow, flows);
  for (const one of family) checkRunnable(one);
  return { flow, family };
}

function topmost(flows: Flow[]): Flow | undefined {
  const started = new Set(
    flows.flatMap((flow) => flow.allActions.map((step) => childFlowOf(step, flows)).filter((child) => child !== flow)),
  );
  return flows.find((flow) => !started.has(flow));
}

export function named(name: string, flows: Flow[], path: string): Flow {
  const matches = flows.filter((one) => [one.name.toLowerCase(), one.id].includes(name.toLowerCase()));
  const [flow] = matches;
  if (flow && matches.length === 1) return flow;
  const names = flows.map((one) => one.name);
  throw new Problem({
    code: "flow-not-chosen",
    problem: `${path} holds ${flow ? "several flows" : "no flow"} named "${name}".`,
    mend: flow
      ? `Name one by its id or file: ${matches.map(({ id, file }) => id ?? file).join(", ")}.`
      : suggest(name, names),
  });
}

export function writeErrors(errors: ReadError[]): string {
  return errors.map(({ place, message }) => `\n${writePlace(place)}: ${message}`).join("");
}
