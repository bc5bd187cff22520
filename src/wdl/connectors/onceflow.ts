// Recognises a flow's calls to Onceflow. Each tenant names the connector as it likes, so the name tells nothing.

import type { Json } from "../../core/json.ts";
import { remembered } from "../../core/remembered.ts";
import type { Step } from "../definitions/model.ts";
import { textAt, valueAt } from "../definitions/values.ts";
import { requestOf } from "./request.ts";

/** The path of each operation of the connector. */
const ONCEFLOW_PATHS = {
  WhenJobIsReady: /\/api\/v1\/subscriptions$/,
  ReportOutcome: /^\/callbacks\/|callback-?url'\]\}?$/i,
  SendEvent: /\/api\/v1\/send$/,
  ClaimEffect: /\/ledger\/claim\b/,
  ExtendClaim: /\/ledger\/extend\b/,
  CompleteEffect: /\/ledger\/complete\b/,
  FailEffect: /\/ledger\/fail\b/,
  ReceiveJobs: /\/pull\/receive\b/,
  ExtendLock: /\/pull\/extend\b/,
  CompleteJob: /\/pull\/complete\b/,
  AbandonJob: /\/pull\/abandon\b/,
  DeadLetterJob: /\/pull\/dead-letter\b/,
};

export type OnceflowOperation = keyof typeof ONCEFLOW_PATHS;

const ONCEFLOW_OPERATIONS = Object.keys(ONCEFLOW_PATHS) as OnceflowOperation[];

/** Through the connector, or by an HTTP action. */
export const onceflowOperationOf = remembered((step: Step): OnceflowOperation | undefined => {
  const address = requestOf(step)?.uri ?? textAt(step.inputs, "path") ?? "";
  const named = ONCEFLOW_OPERATIONS.find((id) => id === step.operation?.id || ONCEFLOW_PATHS[id].test(address));
  // Event Hubs has an operation of this name too.
  return named === "SendEvent" && onceflowField(step, "source") === undefined ? undefined : named;
});

/** The template for one field of the call's body, such as `key`. */
export function onceflowField({ operation, inputs }: Step, name: string): Json | undefined {
  return valueAt(operation?.parameters, `body/${name}`) ?? valueAt(inputs, "body", name);
}
