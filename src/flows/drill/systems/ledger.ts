// The service's own ledger and store, in memory. SQLite runs on this thread here, so a call waits for nothing but
// promises, and virtual time stands still until it is answered.
import pLimit from "p-limit";
import type { z } from "zod";
import { problemReply } from "../../../api/problems.ts";
import { claim, completion, failure } from "../../../api/schemas/ledger.ts";
import { systemClock } from "../../../core/clock.ts";
import type { Json } from "../../../core/json.ts";
import { readJson } from "../../../core/json-reader.ts";
import { Problem } from "../../../core/problem.ts";
import { type Answer, Ledger } from "../../../engine/ledger/ledger.ts";
import { openLedgerInMemory } from "../../../store/in-memory.ts";
import type { Store } from "../../../store/store.ts";
import { type OnceflowOperation, onceflowOperationOf } from "../../../wdl/connectors/onceflow.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import type { Call, Reply } from "../../../wdl/interpreter/index.ts";
import { asSent } from "./requests.ts";
import { reply, type Served } from "./served.ts";
import { nested } from "./values.ts";

type Endpoint = (ledger: Ledger, body: Json) => Promise<Answer<string>>;

const actor = "drill";

const ENDPOINTS: Partial<Record<OnceflowOperation, Endpoint>> = {
  ClaimEffect: taking(claim, (ledger, { ttl, ...call }) => ledger.claim({ ...call, actor }, ttl)),
  ExtendClaim: taking(claim, (ledger, { ttl, ...call }) => ledger.extend({ ...call, actor }, ttl)),
  CompleteEffect: taking(completion, (ledger, { result, ...call }) => ledger.complete({ ...call, actor }, result)),
  FailEffect: taking(failure, (ledger, { reason, ...call }) => ledger.fail({ ...call, actor }, reason)),
};

export class DrillLedger {
  readonly #now: () => number;
  /** Opened by the first call, so that a flow without claims pays nothing. */
  #store: Pick<Store, "effects" | "close"> | undefined;
  #lastEntry = 0;
  /** So that a new entry in the ledger is known to be that of the call just made. */
  readonly #oneAtATime = pLimit(1);

  constructor(now: () => number) {
    this.#now = now;
  }

  async answer(call: Call): Promise<Served | undefined> {
    const operation = onceflowOperationOf(call.step) ?? onceflowOperationOf(asSent(call));
    const endpoint = operation && ENDPOINTS[operation];
    if (!endpoint) return undefined;
    return this.#oneAtATime(() => this.#serve(endpoint, call));
  }

  async #serve(endpoint: Endpoint, call: Call): Promise<Served> {
    this.#store ??= openLedgerInMemory({ ...systemClock, now: this.#now });
    const { ledger, records } = this.#store.effects;
    const answer = await replyOf(endpoint, new Ledger(ledger), call);
    const before = this.#lastEntry;
    this.#lastEntry = await records.lastEntry();
    return { system: "ledger", reply: answer, isChanged: this.#lastEntry > before, events: [] };
  }

  async hasOpenClaims(): Promise<boolean> {
    if (!this.#store) return false;
    const { records } = this.#store.effects;
    const statuses = ["in-progress", "outcome-unknown"] as const;
    const pages = await Promise.all(statuses.map((status) => records.list({ status }, { limit: 1, order: "asc" })));
    return pages.some(({ items }) => items.length > 0);
  }

  async close(): Promise<void> {
    await this.#store?.close();
  }
}

async function replyOf(endpoint: Endpoint, ledger: Ledger, { inputs }: Call): Promise<Reply> {
  try {
    const body = valueAt(nested(inputs), "body") ?? null;
    return reply(200, { ...(await endpoint(ledger, typeof body === "string" ? readJson(body) : body)) });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const { status, headers, body } = problemReply({ status: 400, ...error.details });
    return reply(status, readJson(body), headers);
  }
}

function taking<Body>(schema: z.ZodType<Body>, act: (ledger: Ledger, body: Body) => Promise<Answer<string>>): Endpoint {
  return (ledger, body) => {
    const { data, error } = schema.safeParse(body);
    if (!error) return act(ledger, data);
    const problem = error.issues.map(({ path, message }) => `${path.join(".") || "The body"}: ${message}.`).join(" ");
    throw new Problem({ code: "bad-request", problem, mend: "The API is described at /api/v1/openapi.json." });
  };
}
