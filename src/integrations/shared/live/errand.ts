import { hash } from "node:crypto";
import type { HttpResult } from "../../../clients/http/exchange.ts";
import type { RestClient, RestRequest } from "../../../clients/rest/client.ts";
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { type Call, isSuccess, type Reply } from "../../../wdl/interpreter/index.ts";
import { replyOf } from "../../flow/live/http/reply.ts";
import { Parameters } from "../../flow/live/parameters.ts";
import { EarlyReply } from "../../flow/live/sent.ts";

/** The cloud's limit on one exchange. */
export const CALL_TIMEOUT_MS = 120_000;
/** What both a header and the id of a message can hold. */
const SENDABLE_KEY = /^[!-~]{1,128}$/;

/** One call of a flow on its way. It may take several requests, of which only one has an effect. */
export class Errand {
  readonly call: Call;
  readonly parameters: Parameters;
  readonly signal: AbortSignal;
  readonly idempotencyKey: string;
  /** While this holds, a failure leaves the call in doubt. */
  mayHaveTakenEffect = false;
  /** The service has said that it did. */
  hasTakenEffect = false;

  constructor(call: Call, signal: AbortSignal, idempotencyKey: string) {
    this.call = call;
    this.parameters = new Parameters(call.inputs);
    this.signal = signal;
    this.idempotencyKey = SENDABLE_KEY.test(idempotencyKey)
      ? idempotencyKey
      : hash("sha256", idempotencyKey, "base64url");
  }

  /** Makes the request that the operation is about. Gives the reply, whatever its status. */
  async send(rest: RestClient, request: RestRequest): Promise<Reply> {
    return this.conclude(await rest.attempt(request, this.signal));
  }

  /** Makes a request that only reads, before or after that one. Gives the body of a success. */
  async read(rest: RestClient, request: RestRequest): Promise<Json> {
    const reply = replyOf(await rest.attempt(request, this.signal));
    if (isSuccess(reply)) return reply.body;
    throw new EarlyReply(reply);
  }

  /** As `send`, for a request that went by another client. */
  conclude(result: HttpResult): Reply {
    this.mayHaveTakenEffect = result.kind !== "unsent";
    this.hasTakenEffect = result.kind === "reply" && result.status < 300 && this.#isWrite;
    return replyOf(result);
  }

  get #isWrite(): boolean {
    return effectOf(this.call.step).kind !== "read";
  }

  /** For work that `signal` does not reach. It must start nothing that has an effect once it is left behind. */
  unlessGivenUp<Result>(work: PromiseLike<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(this.signal.reason);
      if (this.signal.aborted) giveUp();
      this.signal.addEventListener("abort", giveUp);
      Promise.resolve(work)
        .then(resolve, reject)
        .finally(() => this.signal.removeEventListener("abort", giveUp));
    });
  }
}

export function givenUp(why: string): Problem {
  return new Problem({ code: "call-given-up", problem: `The call was given up: ${why}.`, mend: "" });
}
