import type { EntraSettings } from "../../clients/entra/settings.ts";
import { EntraTokens } from "../../clients/entra/tokens.ts";
import { HttpClient } from "../../clients/http/client.ts";
import type { HttpFailure, HttpReply } from "../../clients/http/result.ts";
import type { Clock } from "../../core/clock.ts";
import type { Trouble } from "../../core/job.ts";
import type { Call } from "./call.ts";
import { withHeaders } from "./call.ts";
import type { Secrets } from "./secrets.ts";

export interface Reply extends HttpReply {
  /** The secrets that the request carried, which must be hidden if the reply echoes them. */
  secrets: Secrets;
}

export interface Failure extends HttpFailure {
  /** Set if the failure is a sign that the target is down. */
  trouble?: Trouble | undefined;
}

/** Sends a target's calls, each with a bearer token if the target has an `auth` setting. */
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
    const result = await tokens.withToken<Reply | Failure>(timeoutMs, (token) => {
      const leftMs = Math.ceil(endsAt - this.#clock.elapsed());
      if (leftMs <= 0) return this.#unsent("getting a token took all of the timeout", "unauthorized");
      return this.#send(withHeaders(call, { authorization: `Bearer ${token}` }, [token]), leftMs);
    });
    return result.kind === "failed" ? this.#unsent(`Entra ID gave no token: ${result.cause}`, "unauthorized") : result;
  }

  async #send({ request, secrets }: Call, timeoutMs: number): Promise<Reply | Failure> {
    const result = await this.#client.send(request, timeoutMs);
    if (result.kind !== "reply") return result.kind === "unsent" ? this.#unsent(result.cause, "unreachable") : result;
    const { status, headers, body, isWhole } = result;
    return { kind: "reply", status, headers, body, isWhole, secrets };
  }

  /** A call that fails because Onceflow is stopping is no sign that the target is down. */
  #unsent(cause: string, trouble: Trouble): Failure {
    return { kind: "unsent", cause, trouble: this.#isClosed ? undefined : trouble };
  }
}
