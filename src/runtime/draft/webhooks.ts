import type { Flow } from "../../wdl/definitions/model.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { isPortable } from "./conditions.ts";
import { type Draft, type Settings, type Subject, Variable } from "./model.ts";

const SECRET = new Variable("WEBHOOK_SECRET", "a long random text, which you also give to the sender");
const WEBHOOK: Settings = { type: "webhook", auth: { type: "token", secrets: [SECRET] } };
const HOW = 'POST to /hooks/trigger on Onceflow, with the header "Authorization: Bearer" and WEBHOOK_SECRET';
const NAME_THE_ID =
  "Set the source's id, or the route's key, to what identifies an event. Until then repeats may pass.";

export function request({ trigger, flow }: Subject): Draft | undefined {
  if (trigger.type !== "Request" || !/^http$/i.test(textAt(trigger.json, "kind") ?? "http")) return undefined;
  const written = textAt(trigger.json, "splitOn");
  const splitOn = written !== undefined && isPortable(written) ? written : undefined;
  const answers = written === undefined && responds(flow);
  return {
    source: { ...WEBHOOK, splitOn, reply: answers ? { route: "flow" } : undefined },
    hasSameBody: splitOn === written,
    rewiring: [`Have the callers ${HOW}, in place of calling the flow.`],
    notes: [
      splitOn !== undefined && "Turn off Split on in the trigger's settings: the flow now gets one item at a time.",
      splitOn !== written && "Split on is not carried over. Leave it on, or write it as the source's splitOn.",
      textAt(trigger.inputs, "relativePath") !== undefined && "Fill in the trigger's relative path in FLOW_URL.",
      "The flow gets the body by POST, without the caller's headers and query. Add those that it reads to the target.",
      NAME_THE_ID,
    ],
  };
}

/** For a trigger that Onceflow has no source for. It stays, and passes on what it gets. */
export function forwarding({ flow }: Subject): Draft {
  return {
    source: WEBHOOK,
    hasSameBody: true,
    rewiring: [
      'Save a copy of the flow, and in the copy replace the trigger with "When an HTTP request is received".',
      `In the original, keep the trigger, and replace the actions with one HTTP action. Have it ${HOW}, and the body @triggerBody().`,
    ],
    notes: [
      responds(flow) && "The copy cannot answer the original's caller. Keep a response in the original.",
      NAME_THE_ID,
    ],
  };
}

function responds(flow: Flow): boolean {
  return flow.allActions.some(({ type }) => type === "Response");
}
