// Answers a drilled flow's calls to the ledger's API, with the real schemas and rules, on effects kept in memory.
import type { z } from "zod";
import type { Json } from "../../../core/json.ts";
import { readJson } from "../../../core/json-reader.ts";
import { EffectClaims, type LedgerAnswer, type LedgerCall, type LedgerReply } from "../../../core/ledger/claims.ts";
import type { Effect, EffectAction } from "../../../core/ledger/effect.ts";
import { claim, completion, failure } from "../../../core/ledger/requests.ts";
import { applyStep } from "../../../core/ledger/rules.ts";
import { Problem } from "../../../core/problem.ts";
import { problemReply } from "../../../core/problem-reply.ts";
import { type OnceflowOperation, onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import type { ActionCall, ActionReply } from "../../../wdl/interpreter/index.ts";
import { asSent, reply, type SystemResponse } from "./calls.ts";
import { nested } from "./values.ts";

type Endpoint = (ledger: EffectClaims, body: Json) => Promise<LedgerReply<string>>;

const actor = "drill";

const ENDPOINTS: Partial<Record<OnceflowOperation, Endpoint>> = {
  ClaimEffect: endpointFor(claim, (ledger, { ttl, ...call }) => ledger.claim({ ...call, actor }, ttl)),
  ExtendClaim: endpointFor(claim, (ledger, { ttl, ...call }) => ledger.extend({ ...call, actor }, ttl)),
  CompleteEffect: endpointFor(completion, (ledger, { result, ...call }) => ledger.complete({ ...call, actor }, result)),
  FailEffect: endpointFor(failure, (ledger, { reason, ...call }) => ledger.fail({ ...call, actor }, reason)),
};

export class DrillLedger {
  readonly #now: () => number;
  readonly #effects = new Map<string, { effect: Effect; lastActions: Map<string, EffectAction> }>();

  constructor(now: () => number) {
    this.#now = now;
  }

  /** Undefined unless the call is to one of the ledger's endpoints. */
  async answer(call: ActionCall): Promise<SystemResponse | undefined> {
    const operation = onceflowOperationOf(call.step) ?? onceflowOperationOf(asSent(call));
    const endpoint = operation && ENDPOINTS[operation];
    if (!endpoint) return undefined;
    let isChanged = false;
    const change = async (ledgerCall: LedgerCall) => {
      const answer = this.#change(ledgerCall);
      isChanged = answer.isChanged;
      return answer;
    };
    const answer = await replyOf(endpoint, new EffectClaims({ change }), call);
    return { system: "ledger", reply: answer, isChanged, events: [] };
  }

  hasOpenClaims(): boolean {
    return [...this.#effects.values()].some(({ effect }) => effect.status === "in-progress");
  }

  #change({ scope, key, step }: LedgerCall): LedgerAnswer {
    const [id, now] = [JSON.stringify([scope, key]), this.#now()];
    const { effect: before, lastActions = new Map<string, EffectAction>() } = this.#effects.get(id) ?? {};
    const lastActionOf = (owner: string) => lastActions.get(owner) ?? null;
    const { effect, action } = applyStep({ effect: before, lastActionOf, now }, step);
    if (action) this.#effects.set(id, { effect, lastActions: lastActions.set(effect.owner, action) });
    return { effect, isChanged: action !== undefined, now };
  }
}

async function replyOf(endpoint: Endpoint, ledger: EffectClaims, { inputs }: ActionCall): Promise<ActionReply> {
  try {
    const body = valueAt(nested(inputs), "body") ?? null;
    return reply(200, { ...(await endpoint(ledger, typeof body === "string" ? readJson(body) : body)) });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const { status, headers, body } = problemReply({ status: 400, ...error.details });
    return reply(status, readJson(body), headers);
  }
}

function endpointFor<Body>(
  schema: z.ZodType<Body>,
  act: (ledger: EffectClaims, body: Body) => Promise<LedgerReply<string>>,
): Endpoint {
  return (ledger, body) => {
    const { data, error } = schema.safeParse(body);
    if (!error) return act(ledger, data);
    const problem = error.issues.map(({ path, message }) => `${path.join(".") || "The body"}: ${message}.`).join(" ");
    throw new Problem({ code: "bad-request", problem, mend: "The API is described at /api/v1/openapi.json." });
  };
}
