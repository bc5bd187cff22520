import { groupBy } from "../../core/group-by.ts";
import type { Json } from "../../core/json.ts";
import { remembered } from "../../core/remembered.ts";
import { childFlowOf, childFlowsOf, startersOf } from "../../wdl/definitions/family.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { byComponent } from "../../wdl/definitions/reach.ts";
import { checkRunnable } from "../../wdl/interpreter/index.ts";
import { madeUpStart } from "../mock/index.ts";
import { obstacleIn } from "./baseline.ts";
import { explore, readSeed } from "./explore.ts";
import { play } from "./play/play.ts";
import {
  type DrillResult,
  type Progress,
  type Scenario,
  type ScenarioName,
  type Subject,
  scenariosAmong,
} from "./result.ts";
import { PLANS } from "./scenarios/index.ts";
import { arrival, type Setting } from "./scenarios/trial.ts";
import { timeOf } from "./scenarios/variants.ts";
import { type DeclaredTables, gatherFacts, type SystemFacts } from "./systems/index.ts";
import { type Conclusion, conclude, unplayed } from "./verdict.ts";

export interface DrillOptions {
  seed: string;
  /** The trigger's body. Left out, one is made up for each flow. */
  event?: Json | undefined;
  /** The one flow to drill. The others still run as child flows, and when a write fires them. */
  only?: Flow | undefined;
  /** Left out, all are played. */
  scenarios?: ScenarioName[] | undefined;
  declared?: DeclaredTables | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** For an event that has no time of its own. It is a Monday morning. */
const USUAL_START = Date.UTC(2026, 0, 5, 9);

/** Nothing leaves the process. It is rejected with a problem if a definition cannot be run. */
export async function drill(flows: Flow[], options: DrillOptions): Promise<DrillResult> {
  const { seed, event, only, onProgress } = options;
  const chosen = only ? [only] : flows.filter((flow) => !isChildOfAnother(flow, flows));
  const names = scenariosAmong(options.scenarios);
  const { interleaving } = readSeed(seed);
  chosen.forEach(checkRunnable);
  const surveyOf = remembered((some: Flow[]) => gatherFacts(some, options.declared));
  const subjects: Subject[] = [];
  for (const flow of chosen) {
    const setting = await settingOf(flow, flows, surveyOf, options);
    const scenarios: Scenario[] = [];
    for (const name of names) {
      const done = subjects.length * names.length + scenarios.length;
      onProgress?.({ done, total: chosen.length * names.length, subject: flow.name, scenario: name });
      scenarios.push({ name, ...(await playOut(name, setting, interleaving)) });
    }
    subjects.push({ kind: "flow", name: flow.name, file: flow.file, isEventMadeUp: event === undefined, scenarios });
  }
  return { seed, subjects };
}

/** Its caller may hold the guard, so it is drilled through that. Flows that start each other are each drilled. */
function isChildOfAnother(flow: Flow, all: Flow[]): boolean {
  const flows = exportedWith(flow, all);
  const ring = ringsAmong(flows)(flow);
  return [...ring].some((member) =>
    startersOf(member, flows).some((starter) => !ring.has(starter.flow) && childFlowOf(starter.step, flows) === member),
  );
}

/** Gives the flows that all start one another, or else the flow alone. */
const ringsAmong = remembered((flows: Flow[]) =>
  byComponent(
    (flow: Flow) => childFlowsOf(flow, flows),
    (members) => new Set(members),
  ),
);

function exportedWith(flow: Flow, all: Flow[]): Flow[] {
  return groupsOf(all).get(flow.group) ?? [flow];
}

const groupsOf = remembered((flows: Flow[]) => groupBy(flows, ({ group }) => group));

async function settingOf(
  flow: Flow,
  all: Flow[],
  surveyOf: (flows: Flow[]) => SystemFacts,
  { seed, event, declared }: DrillOptions,
): Promise<Setting> {
  const flows = exportedWith(flow, all);
  const startOf = remembered((one: Flow) => madeUpStart(one, flows));
  const sample = { ...startOf(flow).triggerOutputs, ...(event !== undefined && { body: event }) };
  const stage = {
    flow,
    flows,
    seed: readSeed(seed).root,
    // A table may be declared for the flows of any one export.
    survey: surveyOf(declared ? all : flows),
    parametersOf: (one: Flow) => startOf(one).parameters,
    startsAt: timeOf(sample) ?? USUAL_START,
  };
  const solo = { deliveries: [arrival(sample)] };
  return { stage, sample, solo, baseline: await play(stage, solo) };
}

async function playOut(name: ScenarioName, setting: Setting, interleaving: number | undefined): Promise<Conclusion> {
  const obstacle = obstacleIn(setting);
  if (obstacle) return unplayed("inconclusive", obstacle);
  const planned = PLANS[name](setting);
  if (typeof planned === "string") return unplayed("not-applicable", planned);
  return conclude(name, planned.story, await explore(planned.trials, setting, interleaving), setting);
}
