// Drills exported flows. They run in the interpreter against simulated systems, so nothing leaves the process.
import { groupBy, memoised } from "../../../core/collections.ts";
import type { Json } from "../../../core/json.ts";
import { callersOf, childFlowOf, childFlowsOf } from "../../../wdl/definitions/child-flows.ts";
import { byComponent } from "../../../wdl/definitions/graph.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { checkRunnable } from "../../../wdl/interpreter/index.ts";
import { madeUpStart } from "../../mock/mock.ts";
import {
  DEFAULT_START,
  type DrillOptions,
  type DrillSubject,
  drill,
  type JudgedPlay,
  type PlayedScenario,
} from "../drill.ts";
import type { DrillResult, ScenarioName } from "../result.ts";
import { type DeclaredTables, gatherFacts, type SystemFacts } from "../systems/facts.ts";
import { effectCounts, flowAnomaly } from "./anomalies.ts";
import {
  coverageGapIn,
  notesOnChildren,
  notesOnHarm,
  notesOnSafety,
  untriedLoopIn,
  whyNothingCanBeProved,
} from "./coverage.ts";
import { playFlow } from "./play.ts";
import { deliveryOf, FLOW_SCENARIOS, type ScenarioTrial } from "./scenarios.ts";
import type { FlowBaseline, FlowPlay, FlowScript } from "./script.ts";
import { timeOf } from "./variants.ts";

/** Limits the actions and calls of a scenario. A time limit would make a seed's result depend on the machine. */
const MAX_SCENARIO_STEPS = 6_000;
/** What setting up a play counts against `MAX_SCENARIO_STEPS`. */
const STEPS_PER_PLAY = 50;
const MAX_WITNESS_STEPS = 80;
/** The suffix of a seed that picks one interleaving: `7` plays all interleavings, and `7:3` only the third of them. */
const INTERLEAVING_SUFFIX = /:(\d+)$/;

interface FlowDrillOptions extends DrillOptions {
  /** The trigger's body. By default, a body is made up for each flow. */
  event?: Json | undefined;
  /** The one flow to drill. The others still run as child flows, and when a write fires their triggers. */
  only?: Flow | undefined;
  declared?: DeclaredTables | undefined;
}

interface TrialPlay extends JudgedPlay {
  trial: ScenarioTrial;
  played: FlowPlay;
}

const flowsByExport = memoised((flows: Flow[]) => groupBy(flows, ({ group }) => group));

/** For a flow, gives the set of flows that all call one another with it, or else a set of the flow alone. */
const cyclesAmong = memoised((flows: Flow[]) =>
  byComponent(
    (flow: Flow) => childFlowsOf(flow, flows),
    (members) => new Set(members),
  ),
);

/** Rejects with a problem if a definition cannot be run. */
export async function drillFlows(all: Flow[], options: FlowDrillOptions): Promise<DrillResult> {
  const { event, only, declared } = options;
  const chosen = only ? [only] : all.filter((flow) => !isChildOfAnother(flow, exportedWith(flow, all)));
  chosen.forEach(checkRunnable);
  const factsFor = memoised((flows: Flow[]) => gatherFacts(flows, declared));
  const subjects = chosen.map(
    (flow): DrillSubject => ({
      kind: "flow",
      name: flow.name,
      file: flow.file,
      isEventMadeUp: event === undefined,
      async prepare() {
        const flows = exportedWith(flow, all);
        // The user's file of tables covers all exports, and `gatherFacts` refuses a table that none of its flows uses.
        // So with such a file, it must be given the flows of every export.
        const baseline = await playBaseline(flow, flows, factsFor(declared ? all : flows), options);
        return whyNothingCanBeProved(baseline) ?? ((name) => playScenario(name, baseline, options.seed));
      },
    }),
  );
  return drill(subjects, options);
}

function exportedWith(flow: Flow, all: Flow[]): Flow[] {
  return flowsByExport(all).get(flow.group) ?? [flow];
}

/**
 * A child flow is drilled only through its caller, which may keep it from acting twice. Flows that call one another in
 * a cycle, with no caller outside it, are each drilled.
 */
function isChildOfAnother(flow: Flow, flows: Flow[]): boolean {
  const cycle = cyclesAmong(flows)(flow);
  return [...cycle].some((member) =>
    callersOf(member, flows).some((starter) => !cycle.has(starter.flow) && childFlowOf(starter.step, flows) === member),
  );
}

async function playBaseline(
  flow: Flow,
  flows: Flow[],
  facts: SystemFacts,
  { seed, event }: FlowDrillOptions,
): Promise<FlowBaseline> {
  const startOf = memoised((one: Flow) => madeUpStart(one, flows));
  const sample = { ...startOf(flow).triggerOutputs, ...(event !== undefined && { body: event }) };
  const setup = {
    flow,
    flows,
    facts,
    seed: seed.replace(INTERLEAVING_SUFFIX, ""),
    parametersOf: (one: Flow) => startOf(one).parameters,
    startsAt: timeOf(sample) ?? DEFAULT_START,
  };
  const soloScript = { deliveries: [deliveryOf(sample)] };
  return { setup, sample, soloScript, played: await playFlow(setup, soloScript) };
}

async function playScenario(
  name: ScenarioName,
  baseline: FlowBaseline,
  seed: string,
): Promise<PlayedScenario<TrialPlay> | string> {
  const plan = FLOW_SCENARIOS[name](baseline);
  if (typeof plan === "string") return plan;
  const planned = plan.trials.flatMap((trial) => seedsOf(trial, seed).map((seed) => ({ trial, seed })));
  const plays = await playWithinBudget(planned, baseline);

  const leftOut = planned.length - plays.length;
  const notes = [...notesOnChildren(baseline.setup), ...new Set(plays.flatMap(({ played }) => [...played.caveats]))];
  if (leftOut > 0) notes.push(`To end in time, the drill left out ${leftOut} more plays of "${name}".`);
  const gap =
    new Set(plays.map(({ trial }) => trial)).size < plan.trials.length
      ? "But not every case was played."
      : (coverageGapIn(baseline) ?? (name === "echo" ? untriedLoopIn(baseline) : undefined));
  const harmless = `${plan.story}, and no effect was duplicated or silently lost.`;

  return {
    plays: plays.toSorted((one, other) => one.played.timeline.length - other.played.timeline.length),
    typical: plays[0],
    isIncomplete: gap !== undefined,
    describe({ trial, played, anomaly }, verdict) {
      const summary = anomaly ? `${trial.story}, and ${anomaly.words}.` : "";
      if (verdict === "unsafe")
        return { summary, notes: [...notes, ...notesOnHarm(played), ...notesOnTruncation(played)] };
      if (anomaly?.kind === "inconclusive") return { summary, notes };
      if (gap) return { summary: `${harmless} ${gap}`, notes };
      return { summary: `${harmless} ${summary}`.trimEnd(), notes: [...notes, ...notesOnSafety(baseline)] };
    },
  };
}

/** One seed for each play of the trial. */
function seedsOf({ interleavings }: ScenarioTrial, seed: string): string[] {
  const root = seed.replace(INTERLEAVING_SUFFIX, "");
  if (!interleavings) return [root];
  const only = INTERLEAVING_SUFFIX.exec(seed)?.[1];
  const numbers = only === undefined ? Array.from({ length: interleavings }, (_, index) => index + 1) : [Number(only)];
  return numbers.map((number) => `${root}:${number}`);
}

/** Makes the planned plays in their order, until they have used up `MAX_SCENARIO_STEPS`. */
async function playWithinBudget(
  planned: { trial: ScenarioTrial; seed: string }[],
  baseline: FlowBaseline,
): Promise<TrialPlay[]> {
  let steps = 0;
  const play = async (script: FlowScript, interleaving?: string) => {
    const played = await playFlow(baseline.setup, script, interleaving);
    steps += played.steps + STEPS_PER_PLAY;
    return played;
  };
  const playOnce = memoised((script: FlowScript) => (script === baseline.soloScript ? baseline.played : play(script)));

  const plays: TrialPlay[] = [];
  for (const { trial, seed } of planned) {
    if (steps > MAX_SCENARIO_STEPS) break;
    const played = await play(trial.script, trial.interleavings ? seed : undefined);
    const undisturbed = await playOnce(trial.undisturbed);
    const required = await playOnce(trial.required ?? trial.undisturbed);
    const withNewestDetails = trial.withNewestDetails && (await playOnce(trial.withNewestDetails));
    plays.push({
      trial,
      played,
      anomaly: flowAnomaly({ played, undisturbed, required, withNewestDetails, mayDecline: trial.mayDecline }),
      effects: effectCounts(played, undisturbed),
      witness: { seed, steps: played.timeline.slice(0, MAX_WITNESS_STEPS) },
    });
  }
  return plays;
}

function notesOnTruncation({ timeline }: FlowPlay): string[] {
  return timeline.length > MAX_WITNESS_STEPS ? [`Only the first ${MAX_WITNESS_STEPS} steps of a play are given.`] : [];
}
