// Small facts about a single trigger or action, which several rules ask for.
import { onceflowOperationOf } from "../../../wdl/connectors/onceflow.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { textAt } from "../../../wdl/definitions/values.ts";

const SENT_BY_SYSTEMS = /^(?:Http|TeamsWebhook|EventGrid|Alert)$/i;

/** Whether a trigger can fire twice for one thing. A button press, a schedule and a job from Onceflow cannot. */
export function isStartedByEvents({ triggers }: Flow): boolean {
  return triggers.some((trigger) => {
    if (trigger.type === "Request") return SENT_BY_SYSTEMS.test(textAt(trigger.json, "kind") ?? "Http");
    return trigger.type !== "Recurrence" && trigger.type !== "SlidingWindow" && !onceflowOperationOf(trigger);
  });
}
