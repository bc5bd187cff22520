// The result of a drill. It holds names, counts and times, but never a value from a run, since any may be secret.

/** In the order in which the scenarios are played. */
export const SCENARIO_TITLES = {
  repeated: "A repeated event",
  simultaneous: "Two at once",
  reordered: "A changed order",
  late: "A late event",
  "missing-fields": "Missing fields",
  burst: "A burst",
  throttled: "Throttling",
  outage: "An outage",
  timeout: "A timeout after the effect",
  crash: "A crash and resubmission",
  echo: "Its own writes as triggers",
} as const;

export type ScenarioName = keyof typeof SCENARIO_TITLES;

export const SCENARIO_NAMES = Object.keys(SCENARIO_TITLES) as ScenarioName[];

export interface DrillResult {
  /** The same seed and the same input give the same result. */
  seed: string;
  subjects: SubjectResult[];
}

/** The result for one flow of an export, or for one route of a configuration. */
export interface SubjectResult {
  kind: "flow" | "route";
  name: string;
  file: string;
  isEventMadeUp: boolean;
  scenarios: ScenarioResult[];
}

export type Harm = "duplicated" | "lost" | "looping";

export type ScenarioResult = {
  name: ScenarioName;
  /** What was played and what came of it, or why nothing could be played, in whole sentences. */
  summary: string;
  /** The effects in the play that the summary describes. */
  effects: EffectCount[];
  /** How many plays the verdict rests on. */
  plays: number;
  /** Sentences on what the drill left out or assumed. */
  notes: string[];
} & ({ verdict: "safe" | "inconclusive" | "not-applicable" } | { verdict: "unsafe"; harm: Harm; witness: Witness });

export type DrillVerdict = ScenarioResult["verdict"];

export interface EffectCount {
  /** The name of the flow or the route. */
  owner: string;
  /** The name of the flow's action, or the type of the route's target. */
  action: string;
  /** What the action does, as in "sends an e-mail". */
  words: string;
  /** How often the action takes effect for the same business events when nothing disturbs them. */
  expected: number;
  actual: number;
}

/** The evidence for an unsafe verdict: the timeline of one play that does the harm. */
export interface Witness {
  /** A drill with this seed repeats the play. */
  seed: string;
  steps: WitnessStep[];
}

export interface WitnessStep {
  /** The time since the play began. */
  atMs: number;
  /** The run or the delivery that the step belongs to, as in "Run 2". */
  actor: string;
  /** An `effect` changed an outside system, and a `fault` was injected by the drill. */
  kind: "event" | "call" | "effect" | "fault" | "end";
  /** The flow's action that took the step, if an action did. */
  at?: { flow: string; action: string };
  /** A phrase that stands alone, as in `"Post" sends an HTTP POST`. */
  text: string;
}

/** The worst verdict among the scenarios. If none applies, nothing was shown to be safe, so it is `inconclusive`. */
export function verdictOf(scenarios: ScenarioResult[]): Exclude<DrillVerdict, "not-applicable"> {
  return worstOf(scenarios.map(({ verdict }) => verdict));
}

/**
 * The worst verdict among the drilled flows or routes. Each is judged on its own first, so that one to which no
 * scenario applies makes the whole drill inconclusive.
 */
export function overallVerdict({ subjects }: DrillResult): Exclude<DrillVerdict, "not-applicable"> {
  return worstOf(subjects.map(({ scenarios }) => verdictOf(scenarios)));
}

function worstOf(verdicts: DrillVerdict[]): Exclude<DrillVerdict, "not-applicable"> {
  if (verdicts.includes("unsafe")) return "unsafe";
  return verdicts.includes("safe") && !verdicts.includes("inconclusive") ? "safe" : "inconclusive";
}
