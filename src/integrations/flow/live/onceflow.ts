// Onceflow's own connector, whose operations call the API of this or another Onceflow.

import { z } from "zod";
import { secureOriginSetting } from "../../../clients/http/addresses.ts";
import { RestClient } from "../../../clients/rest/client.ts";
import { nonEmptyText } from "../../../core/settings.ts";
import { defineConnector, type PerformOperation } from "../../shared/live/connector.ts";

const PATHS = {
  SendEvent: "send",
  ClaimEffect: "ledger/claim",
  ExtendClaim: "ledger/extend",
  CompleteEffect: "ledger/complete",
  FailEffect: "ledger/fail",
  ReceiveJobs: "pull/receive",
  ExtendLock: "pull/extend",
  CompleteJob: "pull/complete",
  AbandonJob: "pull/abandon",
  DeadLetterJob: "pull/dead-letter",
};

export const onceflowConnector = defineConnector({
  settings: z.strictObject({
    type: z.literal("onceflow").describe("Onceflow's own connector."),
    url: secureOriginSetting("https://onceflow.example.com").describe("Where that Onceflow listens, with no path."),
    token: nonEmptyText
      .regex(/^[!-~]+$/, "This is not a token. Copy it whole.")
      .describe("A token with the scopes needed."),
  }),
  connect({ url: origin, token }, context) {
    const headers = { authorization: `Bearer ${token}` };
    const rateLimiter = context.rateLimiters.of(origin);
    return new RestClient({ ...context, service: "Onceflow", origin, headers, rateLimiter });
  },
  operations: Object.fromEntries(Object.entries(PATHS).map(([id, path]) => [id, postTo(path)])),
});

function postTo(path: string): PerformOperation<RestClient> {
  return (rest, invocation) => {
    const body = invocation.parameters.object("body");
    return invocation.send(rest, { method: "POST", url: `${rest.origin}/api/v1/${path}`, body });
  };
}
