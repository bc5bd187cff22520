// What a play is given, and what it leaves behind.
import type { JsonObject } from "../../../core/json.ts";
import type { Effect } from "../../../wdl/connectors/effect-catalogue.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import type { RunResult, Site } from "../../../wdl/interpreter/index.ts";
import type { Moment } from "../result.ts";
import type { SystemFacts } from "../systems/index.ts";

/** What all plays of one flow share. */
export interface Stage {
  flow: Flow;
  /** Those exported with it, itself included. */
  flows: Flow[];
  survey: SystemFacts;
  /** Made-up values for those that have none. */
  parametersOf(flow: Flow): JsonObject;
  /** In milliseconds since 1970. */
  startsAt: number;
  seed: string;
}

export interface Delivery {
  /** The number of its business event. Copies and versions of an event share one. */
  event: number;
  /** As in "the event". */
  label: string;
  outputs: JsonObject;
  /** After the delivery before it. */
  gapMs: number;
  /** It tells of a state that its row has since left. */
  isStale?: boolean;
}

export interface Fault {
  kind: "throttling" | "outage" | "timeout" | "crash";
  site: Site;
}

export interface Script {
  deliveries: Delivery[];
  /** Otherwise a delivery's gap begins when all earlier runs have ended. */
  overlaps?: boolean;
  fault?: Fault;
  /** Whether writes fire the triggers that watch for them. */
  echoes?: boolean;
}

/** A call that took effect. */
export interface Deed extends Site {
  delivery: Delivery;
  effect: Effect;
  /** Whether it brought something into being, as opposed to changing what was there. */
  isAddition: boolean;
  /** Whether it went to a system that is not simulated. */
  isMadeUp: boolean;
  /** What it was aimed at, and all that it carried. Both may be secure. */
  target: string;
  content: string;
  /** Deeds of one action that share this count as one. */
  identity: string | undefined;
}

export interface CallMade extends Site {
  /** Whether it changed anything, the ledger included. */
  isChange: boolean;
  isMadeUp: boolean;
}

export interface Played {
  deeds: Deed[];
  calls: CallMade[];
  /** Without those that crashed. */
  runs: { delivery: Delivery; result: RunResult; isEcho: boolean }[];
  moments: Moment[];
  caveats: Set<string>;
  hasOpenClaims: boolean;
  /** Whether a write would have fired a trigger. */
  hasEchoes: boolean;
  /** The flows that were still starting each other when the play was stopped. */
  circle: Flow[] | undefined;
  /** Actions and calls. */
  steps: number;
  isCutShort: boolean;
}
