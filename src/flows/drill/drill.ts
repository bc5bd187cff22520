// The drill: puts each subject through each scenario, and gives every scenario a verdict. Here a subject is the thing
// that is drilled: a flow (see flow/subject.ts) or a route (see runtime/drill/subject.ts). A play is one execution of
// it, from a fresh state, with one set of events and faults.
import { type Anomaly, isHarm } from "./judge.ts";
import {
  type DrillResult,
  type DrillVerdict,
  type EffectCount,
  SCENARIO_NAMES,
  type ScenarioName,
  type ScenarioResult,
  type SubjectResult,
  type Witness,
} from "./result.ts";

/** When the virtual time of a play starts, unless its event has a time of its own: a Monday morning. */
export const DEFAULT_START = Date.UTC(2026, 0, 5, 9);

export interface DrillOptions {
  seed: string;
  /** By default, all scenarios are played. */
  scenarios?: ScenarioName[] | undefined;
  onProgress?: ((progress: DrillProgress) => void) | undefined;
}

export interface DrillProgress {
  /** `done` and `total` count scenarios, over all drilled flows or routes. */
  done: number;
  total: number;
  /** The name of the flow or route that is played next, in `scenario`. */
  subject: string;
  scenario: ScenarioName;
}

export interface DrillSubject extends Omit<SubjectResult, "scenarios"> {
  /**
   * Plays the sample event undisturbed, and gives the function that plays the scenarios. If that first play shows that
   * no scenario could prove anything, as when it has no effect, gives a sentence that says why.
   */
  prepare(): Promise<ScenarioPlayer | string>;
}

/** Makes all the plays of a scenario. If the scenario does not apply to the drilled flow or route, gives the reason. */
type ScenarioPlayer = (name: ScenarioName) => Promise<PlayedScenario | string>;

export interface PlayedScenario<Play extends JudgedPlay = JudgedPlay> {
  /**
   * The report shows the play with the worst anomaly. Of several equally bad plays, it shows the first in this list.
   */
  plays: Play[];
  /** The play that the report shows if none has an anomaly. */
  typical: Play | undefined;
  /** Whether the plays cover too little for a safe verdict, even if they do no harm. */
  isIncomplete?: boolean;
  describe(shown: Play, verdict: DrillVerdict): Pick<ScenarioResult, "summary" | "notes">;
}

export interface JudgedPlay {
  anomaly: Anomaly | undefined;
  effects: EffectCount[];
  witness: Witness;
}

export async function drill(subjects: DrillSubject[], options: DrillOptions): Promise<DrillResult> {
  const names = SCENARIO_NAMES.filter((name) => options.scenarios?.includes(name) ?? true);
  const total = subjects.length * names.length;
  const results: SubjectResult[] = [];
  let done = 0;
  for (const { prepare, ...subject } of subjects) {
    const player = await prepare();
    const scenarios: ScenarioResult[] = [];
    for (const name of names) {
      options.onProgress?.({ done: done++, total, subject: subject.name, scenario: name });
      scenarios.push(await playScenario(name, player));
    }
    results.push({ ...subject, scenarios });
  }
  return { seed: options.seed, subjects: results };
}

async function playScenario(name: ScenarioName, player: ScenarioPlayer | string): Promise<ScenarioResult> {
  if (typeof player === "string") return unplayed(name, "inconclusive", player);
  const played = await player(name);
  if (typeof played === "string") return unplayed(name, "not-applicable", played);

  const { plays, typical, isIncomplete } = played;
  const withAnomaly = (isWanted: (kind: Anomaly["kind"]) => boolean) =>
    plays.find(({ anomaly }) => anomaly && isWanted(anomaly.kind));
  const shown =
    withAnomaly(isHarm) ??
    withAnomaly((kind) => kind === "inconclusive") ??
    withAnomaly((kind) => kind === "visible") ??
    typical;
  if (!shown) return unplayed(name, "inconclusive", "Nothing could be played.");

  const { anomaly, effects, witness } = shown;
  const details = (verdict: DrillVerdict) => ({ ...played.describe(shown, verdict), effects, plays: plays.length });
  if (anomaly && isHarm(anomaly.kind))
    return { name, verdict: "unsafe", harm: anomaly.kind, ...details("unsafe"), witness };
  const verdict = anomaly?.kind === "inconclusive" || isIncomplete ? "inconclusive" : "safe";
  return { name, verdict, ...details(verdict) };
}

function unplayed(name: ScenarioName, verdict: "inconclusive" | "not-applicable", summary: string): ScenarioResult {
  return { name, verdict, summary, effects: [], plays: 0, notes: [] };
}
