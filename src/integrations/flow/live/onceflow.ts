import { RestClient } from "../../../clients/rest/client.ts";
import { connector } from "../../shared/live/connector.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../../shared/live/errand.ts";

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

interface Service {
  rest: RestClient;
  origin: string;
}

export const onceflow = connector({
  type: "onceflow",
  link({ url: origin, token }, { clock, signal, allowances }): Service {
    const rest = new RestClient({
      service: "Onceflow",
      origin,
      clock,
      signal,
      timeoutMs: CALL_TIMEOUT_MS,
      auth: undefined,
      allowance: allowances.of(origin),
      headers: { authorization: `Bearer ${token}` },
    });
    return { rest, origin };
  },
  operations: Object.fromEntries(Object.entries(PATHS).map(([id, path]) => [id, posting(path)])),
});

function posting(path: string) {
  return ({ rest, origin }: Service, errand: Errand) =>
    errand.send(rest, { method: "POST", url: `${origin}/api/v1/${path}`, body: errand.parameters.object("body") });
}
