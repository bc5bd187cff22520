// Reads the flow that a target's settings name, and checks that it can run here.
import { resolve } from "node:path";
import type { Json, JsonObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import type { TargetContext } from "../../core/target.ts";
import { childFlowOf, withChildFlows } from "../../wdl/definitions/child-flows.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { importFlows } from "../../wdl/import/index.ts";
import { checkRunnable } from "../../wdl/interpreter/index.ts";
import { secureSettingsOf } from "../../wdl/interpreter/secrecy.ts";
import { checkSupported } from "./live/support.ts";
import type { FlowSettings } from "./settings.ts";

/** A flow, and then the child flows that it starts. */
export type FlowWithChildren = [Flow, ...Flow[]];

type FlowChoice = Pick<FlowSettings, "path" | "name">;

/** Rejects with a problem unless every action of the flow can run with these settings. */
export async function loadFlows(settings: FlowSettings, { route, folder }: TargetContext): Promise<FlowWithChildren> {
  try {
    const flows = await readFlows(settings, folder);
    for (const one of flows) checkRunnable(one);
    checkSupported(flows, settings, givenParameters(flows, settings));
    checkNames(flows, settings);
    return flows;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    throw new Problem({ ...error.details, problem: `Route "${route}" cannot run its flow. ${error.details.problem}` });
  }
}

/** Undefined if the flow cannot be read. That problem is reported when the target is opened. */
export function tryReadingFlows(choice: FlowChoice, folder: string): Promise<FlowWithChildren | undefined> {
  return readFlows(choice, folder).catch((error) => (error instanceof Problem ? undefined : Promise.reject(error)));
}

export async function hasSecureTrigger(choice: FlowChoice, folder: string): Promise<boolean> {
  const [flow] = (await tryReadingFlows(choice, folder)) ?? [];
  return flow?.triggers.some((trigger) => secureSettingsOf(trigger).outputs) ?? false;
}

async function readFlows({ path, name }: FlowChoice, folder: string): Promise<FlowWithChildren> {
  const all = await importAll(resolve(folder, path));
  const flow = chooseFlow(all, name);
  return [flow, ...withChildFlows(flow, all).slice(1)];
}

/**
 * The configured parameter values, under the names that the flows' definitions use. The configuration may also name an
 * environment variable by its schema name.
 */
export function givenParameters(flows: Flow[], { parameters }: { parameters: Record<string, unknown> }): JsonObject {
  const given = new Map(Object.entries(parameters as Record<string, Json>));
  const pairs = flows
    .flatMap((flow) => flow.parameters)
    .map(({ name, environmentVariable = name }) => [name, given.get(given.has(name) ? name : environmentVariable)]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}

async function importAll(path: string): Promise<Flow[]> {
  const { flows, errors } = await importFlows([path]);
  if (!errors[0]) return flows;
  const { place, message } = errors[0];
  const at = [place.file, place.entry, place.line, place.column].filter(Boolean).join(":");
  throw new Problem({ code: "flow-unreadable", problem: `${at}:`, mend: message });
}

function chooseFlow(flows: Flow[], name: string | undefined): Flow {
  const children = new Set(flows.flatMap(({ allActions }) => allActions.map((step) => childFlowOf(step, flows))));
  const isCandidate = (flow: Flow) =>
    name === undefined ? flows.length === 1 || !children.has(flow) : flow.name.toLowerCase() === name.toLowerCase();
  const [flow, another] = flows.filter(isCandidate);
  if (flow && !another) return flow;
  throw new Problem({
    code: "flow-not-chosen",
    problem: `Its path holds ${flows.map((one) => `"${one.name}"`).join(", ")}.`,
    mend: "Set the target's name to that of exactly one of them.",
  });
}

function checkNames(flows: Flow[], { idempotent, parameters }: FlowSettings): void {
  const action = idempotent.find((name) => !flows.some((flow) => flow.action(name)));
  if (action !== undefined) throw unknownName("action", action, "idempotent");
  const declared = flows.flatMap((flow) => flow.parameters).flatMap((one) => [one.name, one.environmentVariable]);
  const parameter = Object.keys(parameters).find((name) => !declared.includes(name));
  if (parameter !== undefined) throw unknownName("parameter", parameter, "parameters");
}

function unknownName(kind: string, name: string, setting: string): Problem {
  return new Problem({
    code: "unknown-name",
    problem: `It has no ${kind} named "${name}".`,
    mend: `Under the target's ${setting}, write the name as the flow's code view has it.`,
  });
}
