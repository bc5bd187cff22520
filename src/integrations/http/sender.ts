import type { EntraSettings } from "../../clients/entra/settings.ts";
import { EntraTokens } from "../../clients/entra/tokens.ts";
import { HttpClient } from "../../clients/http/client.ts";
import type { HttpFailure, HttpReply } from "../../clients/http/exchange.ts";
import type { Clock } from "../../core/clock.ts";
import type { Trouble } from "../../core/job.ts";
import { type Call, withHeaders } from "./call.ts";
import type { Secrets } from "./secrets.ts";

export interface Reply extends HttpReply {
  secrets: Secrets;
}

export interface Failure extends HttpFailure {
  trouble?: Trouble | undefined;
}

/** Sends calls, each with a token if there is an `auth` setting. */
export class Sender {
  readonly #clock: Clock;
  readonly #client: HttpClient;
  readonly #tokens: EntraTokens | undefined;
  #isClosed = false;

  constructor(auth: EntraSettings | undefined, clock: Clock) {
    this.#clock = clock;
    this.#client = new HttpClient(clock);
    this.#tokens = auth && new EntraTokens(auth, this.#client, clock);
  }

  /** `timeoutMs` covers getting the token too. Never rejects. */
  send(call: Call, timeoutMs: number): Promise<Reply | Failure> {
    return this.#tokens && call.takesToken
      ? this.#sendWithToken(call, timeoutMs, this.#tokens)
      : this.#send(call, timeoutMs);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#client.close();
  }

  async #sendWithToken(call: Call, timeoutMs: number, tokens: EntraTokens): Promise<Reply | Failure> {
    const endsAt = this.#clock.elapsed() + timeoutMs;
    const grant = await tokens.get(timeoutMs);
    if (grant.kind === "failed") return this.#unsent(`Entra ID gave no token: ${grant.cause}`, "unauthorized");

    const leftMs = Math.ceil(endsAt - this.#clock.elapsed());
    if (leftMs <= 0) return this.#unsent("getting a token took all of the timeout", "unauthorized");

    const { token } = grant;
    const result = await this.#send(withHeaders(call, { authorization: `Bearer ${token}` }, [token]), leftMs);
    if (result.kind === "reply" && result.status === 401) tokens.drop(token);
    return result;
  }

  async #send({ request, secrets }: Call, timeoutMs: number): Promise<Reply | Failure> {
    const result = await this.#client.send(request, timeoutMs);
    if (result.kind !== "reply") return result.kind === "unsent" ? this.#unsent(result.cause, "unreachable") : result;
    return {
      kind: "reply",
      status: result.status,
      headers: result.headers,
      body: result.body,
      isWhole: result.isWhole,
      secrets,
    };
  }

  /** Our own stop says nothing about the target. */
  #unsent(cause: string, trouble: Trouble): Failure {
    return { kind: "unsent", cause, trouble: this.#isClosed ? undefined : trouble };
  }
}
