// What a drill finds. It holds names, counts and times, and never a value of a run, since any may be secure.

/** In the order in which they are played. */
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

/** In their order. With none chosen, all. */
export function scenariosAmong(chosen?: ScenarioName[]): ScenarioName[] {
  return (Object.keys(SCENARIO_TITLES) as ScenarioName[]).filter((name) => chosen?.includes(name) ?? true);
}

export interface DrillResult {
  /** With the same input, it gives the same result again. */
  seed: string;
  subjects: Subject[];
}

/** One flow of an export, or one route of a configuration. */
export interface Subject {
  kind: "flow" | "route";
  name: string;
  file: string;
  isEventMadeUp: boolean;
  scenarios: Scenario[];
}

export type Harm = "duplicated" | "lost" | "looping";

export type Outcome =
  { verdict: "safe" | "inconclusive" | "not-applicable" } | { verdict: "unsafe"; harm: Harm; witness: Witness };

export type Verdict = Outcome["verdict"];

export type Scenario = Outcome & {
  name: ScenarioName;
  /** What was played and what came of it, or why nothing could be. Whole sentences. */
  summary: string;
  /** Of the play that the summary tells. */
  effects: EffectCount[];
  /** How many plays the verdict rests on. */
  plays: number;
  /** Sentences on what was left out or assumed. */
  notes: string[];
};

export interface EffectCount {
  /** The flow and its action, or the route and its target. */
  owner: string;
  action: string;
  /** Follows the action's name, as in "sends an e-mail". */
  words: string;
  /** For the same business events, undisturbed. */
  expected: number;
  actual: number;
}

/** The shortest play found that does the harm. */
export interface Witness {
  /** A drill with this seed plays it again. */
  seed: string;
  steps: Moment[];
}

export interface Moment {
  /** Since the play began. */
  atMs: number;
  /** The run or delivery that it is part of, as in "Run 2". */
  actor: string;
  /** `effect`: the world changed. `fault`: the drill's doing. */
  kind: "event" | "call" | "effect" | "fault" | "end";
  /** Set if it is an action's. */
  at?: { flow: string; action: string };
  /** A phrase that stands alone, as in `"Post" sends an HTTP POST`. */
  text: string;
}

export interface Progress {
  /** Both count scenarios, over all subjects. */
  done: number;
  total: number;
  /** What is played next. */
  subject: string;
  scenario: ScenarioName;
}

/** The worst among them. Safe only if one is, and none is in doubt. */
export function verdictOf(scenarios: Scenario[]): Exclude<Verdict, "not-applicable"> {
  const has = (verdict: Verdict) => scenarios.some((scenario) => scenario.verdict === verdict);
  if (has("unsafe")) return "unsafe";
  return has("safe") && !has("inconclusive") ? "safe" : "inconclusive";
}
