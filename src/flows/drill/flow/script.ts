// What one play of a flow is given, and what it records.
import type { JsonObject } from "../../../core/json.ts";
import type { StepEffect } from "../../../wdl/connectors/effects.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import type { RunResult } from "../../../wdl/interpreter/index.ts";
import type { CountedEffect } from "../judge.ts";
import type { WitnessStep } from "../result.ts";
import type { SystemFacts } from "../systems/facts.ts";

/** What all plays of one flow share. */
export interface FlowSetup {
  flow: Flow;
  /** All flows of the same export, including `flow`. */
  flows: Flow[];
  facts: SystemFacts;
  /** Made-up values for the parameters that have no value. */
  parametersOf(flow: Flow): JsonObject;
  /** When virtual time starts, in milliseconds since 1970. */
  startsAt: number;
  seed: string;
}

/** The events and the fault of one play. */
export interface FlowScript {
  deliveries: TriggerDelivery[];
  /** Whether runs may overlap. If not, the gap before a delivery begins only when all earlier runs have ended. */
  overlaps?: boolean;
  fault?: ActionFault;
  /** Whether writes fire the triggers that watch for them. */
  echoes?: boolean;
}

/** One arrival of an event at the flow's trigger. */
export interface TriggerDelivery {
  /** Numbers the business event, which is the real-world change. Its repeats and other versions share the number. */
  event: number;
  /** What a witness calls the delivery, as in "the same event". */
  label: string;
  outputs: JsonObject;
  /** The wait after the previous delivery. */
  gapMs: number;
  /** Whether the event shows an older state of its row than the table holds by now. */
  isStale?: boolean;
}

/** A fault that the drill injects into the calls of one action. */
export interface ActionFault {
  kind: "throttling" | "outage" | "timeout" | "crash";
  action: Step;
}

export interface FlowPlay {
  effects: FlowEffect[];
  calls: RecordedCall[];
  /** The runs that ended. A run that crashed is left out. */
  runs: { delivery: TriggerDelivery; result: RunResult; isEcho: boolean }[];
  timeline: WitnessStep[];
  /** Sentences on where a simulated system may have answered unlike the real one. */
  caveats: Set<string>;
  /** Whether the ledger ends with a claim that was neither completed nor failed. */
  hasOpenClaims: boolean;
  /** Whether a write fired a trigger, or would have if the script had allowed echoes. */
  hasEchoes: boolean;
  /** The flows that were still starting each other when the play was stopped. */
  loop: Flow[] | undefined;
  /** How many actions and calls were begun. `MAX_PLAY_STEPS` limits this. */
  steps: number;
  /** Whether the play was stopped for exceeding `MAX_PLAY_STEPS`. */
  isCutShort: boolean;
}

/** A call that took effect. */
export interface FlowEffect extends CountedEffect {
  flow: Flow;
  action: Step;
  /** Identifies this execution of the action within its run. Each pass of a loop has a different key. */
  key: string;
  /** Whether the run was started by an outdated event: see `TriggerDelivery.isStale`. */
  isStale: boolean;
  /** The sort of effect that the action has, by its definition. */
  type: StepEffect;
  /** Whether the call made something new, as opposed to changing what was there. */
  isAddition: boolean;
  /** Whether the call went to a system that is not simulated, and so got a made-up reply. */
  hasMadeUpReply: boolean;
  /**
   * The inputs that say where the call writes, as JSON. Like `content`, this may hold secrets: keep it out of reports.
   */
  target: string;
  /** All inputs of the call, as JSON. */
  content: string;
}

interface RecordedCall {
  action: Step;
  /** Whether the call had an effect, or changed the ledger. */
  isChange: boolean;
  hasMadeUpReply: boolean;
}

/** The undisturbed play of the sample event, from which every scenario starts. */
export interface FlowBaseline {
  setup: FlowSetup;
  /** The trigger's outputs for the sample event. */
  sample: JsonObject;
  /** The script in which the sample arrives once, with no fault. */
  soloScript: FlowScript;
  played: FlowPlay;
}
