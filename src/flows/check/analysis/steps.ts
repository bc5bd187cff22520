// Small facts about triggers and actions that several rules need.
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { textAt } from "../../../wdl/definitions/values.ts";

const SENT_BY_SYSTEMS = /^(?:http|teamswebhook|eventgrid|alert)$/;

/** Whether a trigger can fire twice for the same event. A button press, a schedule and a job from Onceflow cannot. */
export function isStartedByEvents({ triggers }: Flow): boolean {
  return triggers.some((trigger) => {
    if (trigger.type === "Request") return SENT_BY_SYSTEMS.test(kindOf(trigger));
    return trigger.type !== "Recurrence" && trigger.type !== "SlidingWindow" && !onceflowOperationOf(trigger);
  });
}

/** The `kind` of a Request trigger or a Response, in lower case: `http`, `button`, `powerapp` and so on. */
export function kindOf({ json }: Step): string {
  return textAt(json, "kind")?.toLowerCase() ?? "http";
}

/** The status with which a Terminate action ends the run, in lower case. */
export function runStatusOf({ inputs }: Step): string | undefined {
  return textAt(inputs, "runStatus")?.toLowerCase();
}

export function callsAnotherSystem(step: Step): boolean {
  return effectOf(step).kind !== "none";
}

export function changesAnotherSystem(step: Step): boolean {
  const { kind } = effectOf(step);
  return kind !== "none" && kind !== "read";
}
