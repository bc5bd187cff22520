import type { JsonObject } from "../../../core/json.ts";
import type { Delivery, Played, Script, Stage } from "../play/script.ts";

/** One way to play a scenario, and what to hold it against. */
export interface Trial {
  /** What was done, as the start of a sentence. */
  story: string;
  script: Script;
  /** The same business events with nothing in their way. */
  undisturbed: Script;
  /** Whose effects must not go missing, where that is less than all of the undisturbed ones. */
  owed?: Script;
  /** The script with the newest details in its stale events. What differs from it came from an older version. */
  twin?: Script;
  /** Whether a flow may rightly decide to do nothing for these events. */
  mayDecline?: boolean;
  /** How many to explore, if timing matters. */
  interleavings?: number;
}

export interface Setting {
  stage: Stage;
  sample: JsonObject;
  /** The sample alone, and what came of it. */
  solo: Script;
  baseline: Played;
}

export interface Trials {
  /** What they all did, as the start of a sentence. */
  story: string;
  trials: Trial[];
}

/** Gives a sentence on why, if the scenario does not apply. */
export type Plan = (setting: Setting) => Trials | string;

export function only(trial: Trial): Trials {
  return { story: trial.story, trials: [trial] };
}

export function arrival(outputs: JsonObject, details: Partial<Delivery> = {}): Delivery {
  return { event: 0, label: "the event", outputs, gapMs: 0, ...details };
}
