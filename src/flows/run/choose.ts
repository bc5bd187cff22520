// Finds the flow of an export, and the actions and parameters of that flow, by the names that a user gives.
import type { JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/text.ts";
import { childFlowOf, withChildFlows } from "../../wdl/definitions/child-flows.ts";
import type { ExportReadError, Flow, FlowParameter, Step } from "../../wdl/definitions/model.ts";
import { byName } from "../../wdl/definitions/values.ts";
import { importFlows } from "../../wdl/import/index.ts";
import { checkRunnable } from "../../wdl/interpreter/index.ts";
import { writePlace } from "../check/result.ts";
import { madeUpStart } from "../mock/mock.ts";

export interface ChosenFlow {
  flow: Flow;
  /** The flow, and every flow of the same export that it starts as a child flow, directly or not. */
  family: Flow[];
}

const TEXT_TYPES = ["string", "securestring"];

/**
 * Reads an export, and picks the flow with this name or id, ignoring case. Without a name, picks the first flow that no
 * other flow starts. `onNote` is called with each remark for the user at once, so that a later error cannot lose it.
 */
export async function chooseFlow(
  path: string,
  name: string | undefined,
  onNote: (text: string) => void,
): Promise<ChosenFlow> {
  const { flows, errors } = await importFlows([path]);
  const [first] = flows;
  if (!first)
    throw new Problem({ code: "flow-unreadable", problem: "No flow was read.", mend: writeReadErrors(errors) });
  if (errors.length > 0) onNote(`Some of ${path} was not read.${writeReadErrors(errors)}`);

  const flow = name === undefined ? (topmost(flows) ?? first) : flowNamed(name, flows, path);
  if (name === undefined && flows.length > 1) {
    onNote(`${path} holds ${flows.length} flows. This is "${flow.name}"; --flow chooses another.`);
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

export function flowNamed(name: string, flows: Flow[], path: string): Flow {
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

export function writeReadErrors(errors: ExportReadError[]): string {
  return errors.map(({ place, message }) => `\n${writePlace(place)}: ${message}`).join("");
}

/**
 * The actions that `name` in a mock file refers to. Case is ignored, and a space matches an underscore. Every flow of
 * the family is searched, unless the name is written `Flow/Action`.
 */
export function stepsNamed(name: string, family: Flow[]): Step[] {
  return family.flatMap((flow) => {
    const prefix = `${flow.name.toLowerCase()}/`;
    const own = name.toLowerCase().startsWith(prefix) ? name.slice(prefix.length) : name;
    return flow.action(own) ?? flow.action(own.replaceAll(" ", "_")) ?? [];
  });
}

/** Reads parameter values that were given as text. A value is parsed as JSON unless its parameter takes a string. */
export function readParameters(given: [name: string, text: string][], chosen: ChosenFlow): JsonObject {
  const entries = given.map(([name, text]) => {
    const parameter = parameterNamed(name, chosen);
    if (!parameter) throw new Problem({ code: "unknown-parameter", ...unknownParameter(name, chosen) });
    try {
      return [parameter.name, TEXT_TYPES.includes(parameter.type) ? text : readJson(text)];
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const problem = `--parameter ${name}, of the type ${parameter.type}: ${error.details.problem}`;
      throw new Problem({ ...error.details, problem });
    }
  });
  return Object.fromEntries(entries);
}

/** Finds a parameter by its own name, or by the name of its environment variable, ignoring case. */
export function parameterNamed(name: string, chosen: ChosenFlow): FlowParameter | undefined {
  const all = parametersIn(chosen);
  return byName(all)(name) ?? all.find((one) => one.environmentVariable?.toLowerCase() === name.toLowerCase());
}

export function unknownParameter(name: string, chosen: ChosenFlow): { problem: string; mend: string } {
  const names = parametersIn(chosen).map((one) => one.name);
  return {
    problem: `The flow has no parameter named "${name}".`,
    mend: names.length > 0 ? suggest(name, names) : "Remove it.",
  };
}

/** Includes the parameters that a Logic Apps Standard workflow uses without declaring them, which count as strings. */
function parametersIn({ flow, family }: ChosenFlow): FlowParameter[] {
  const declared = family.flatMap(({ parameters }) => parameters);
  const find = byName(declared);
  const undeclared = Object.keys(madeUpStart(flow, family).parameters)
    .filter((name) => !find(name))
    .map((name) => ({ name, type: "string", value: undefined, environmentVariable: undefined }));
  return [...declared, ...undeclared];
}
