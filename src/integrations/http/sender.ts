import type { EntraSettings } from "../../clients/entra/settings.ts";
import { EntraTokens } from "../../clients/entra/tokens.ts";
import { HttpClient } from "../../clients/http/client.ts";
import type { HttpFailure, HttpReply } from "../../clients/http/result.ts";
import type { Clock } from "../../core/clock.ts";
import type { TargetTrouble } from "../../core/job.ts";
import { type HttpCall, withHeaders } from "./call.ts";
import type { SecretsToHide } from "./secrets.ts";

export interface SenderReply extends HttpReply {
  /** The secrets that the request carried, which must be hidden if the reply echoes them. */
  secrets: SecretsToHide;
}

export interface SenderFailure extends HttpFailure {
  /** Set if the failure is a sign that the target is down. */
  trouble?: TargetTrouble | undefined;
}

/** Sends a target's calls, each with a bearer token if the target has an `auth` setting. */
export class HttpSender {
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
  send(call: HttpCall, timeoutMs: number): Promise<SenderReply | SenderFailure> {
    return this.#tokens && call.takesToken
      ? this.#sendWithToken(call, timeoutMs, this.#tokens)
      : this.#send(call, timeoutMs);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#client.close();
  }

  async #sendWithToken(call: HttpCall, timeoutMs: number, tokens: EntraTokens): Promise<SenderReply | SenderFailure> {
    const endsAt = this.#clock.elapsed() + timeoutMs;
    const result = await tokens.withToken<SenderReply | SenderFailure>(timeoutMs, (token) => {
      const leftMs = Math.ceil(endsAt - this.#clock.elapsed());
      if (leftMs <= 0) return this.#unsent("getting a token took all of the timeout", "unauthorized");
      return this.#send(withHeaders(call, { authorization: `Bearer ${token}` }, [token]), leftMs);
    });
    return result.kind === "failed" ? this.#unsent(`Entra ID gave no token: ${result.cause}`, "unauthorized") : result;
  }

  async #send({ request, secrets }: HttpCall, timeoutMs: number): Promise<SenderReply | SenderFailure> {
    const result = await this.#client.send(request, timeoutMs);
    if (result.kind !== "reply") return result.kind === "unsent" ? this.#unsent(result.cause, "unreachable") : result;
    const { status, headers, body, isWhole } = result;
    return { kind: "reply", status, headers, body, isWhole, secrets };
  }

  /** A call that fails because Onceflow is stopping is no sign that the target is down. */
  #unsent(cause: string, trouble: TargetTrouble): SenderFailure {
    return { kind: "unsent", cause, trouble: this.#isClosed ? undefined : trouble };
  }
}
