import { type Clock, unlessAborted } from "../../core/clock.ts";
import type { ProbeResult } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { HttpClient } from "../http/client.ts";
import { withProbeClient } from "../http/probe.ts";
import { type HttpResult, timeoutCause } from "../http/result.ts";
import type { EntraSettings } from "./settings.ts";
import {
  type GrantedToken,
  signInAsApp,
  signInAsManagedIdentity,
  type TokenFailure,
  type TokenResult,
} from "./sign-in.ts";

const RENEW_EARLY_MS = 300_000;
const RENEWAL_RETRY_MS = 30_000;
/** A token is given up this long before it expires, so that it is still valid when a call that carries it arrives. */
const RETIRE_EARLY_MS = 30_000;

interface CachedToken {
  grant: GrantedToken;
  renewAt: number;
  retireAt: number;
}

/** Caches one identity's token for one audience. Calls go on with the old token while the next one is fetched. */
export class EntraTokens {
  readonly #settings: EntraSettings;
  readonly #client: HttpClient;
  readonly #clock: Clock;
  #cached: CachedToken | undefined;
  #fetching: Promise<TokenResult> | undefined;

  constructor(settings: EntraSettings, client: HttpClient, clock: Clock) {
    this.#settings = settings;
    this.#client = client;
    this.#clock = clock;
  }

  /** Callers share one fetch, and each waits for it no longer than its own timeout. Never rejects. */
  async get(timeoutMs: number): Promise<TokenResult> {
    const cached = this.#cached;
    const now = this.#clock.elapsed();
    if (!cached || now >= cached.retireAt) return this.#withTimeout(timeoutMs, this.#fetchShared(timeoutMs));

    if (now >= cached.renewAt) {
      cached.renewAt = now + RENEWAL_RETRY_MS;
      void this.#fetchShared(timeoutMs);
    }
    return cached.grant;
  }

  /**
   * Calls `send` with a bearer token, and forgets the token if the reply is a 401. The request is not repeated.
   * `timeoutMs` and `signal` limit only the wait for the token.
   */
  async withToken<Result extends HttpResult>(
    timeoutMs: number,
    send: (token: string) => Promise<Result> | Result,
    signal?: AbortSignal,
  ): Promise<Result | TokenFailure> {
    const grant = await (signal ? unlessAborted(signal, this.get(timeoutMs)) : this.get(timeoutMs));
    if (grant.kind === "failed") return grant;

    const result = await send(grant.token);
    if (result.kind === "reply" && result.status === 401) this.drop(grant.token);
    return result;
  }

  /** Forgets a token that a server has refused. If a newer token is cached by now, that one is kept. */
  drop(token: string): void {
    if (this.#cached?.grant.token === token) this.#cached = undefined;
  }

  #withTimeout(timeoutMs: number, fetching: Promise<TokenResult>): Promise<TokenResult> {
    return new Promise((resolve) => {
      const cancel = this.#clock.after(timeoutMs, () => resolve({ kind: "failed", cause: timeoutCause(timeoutMs) }));
      void fetching.then(resolve).then(cancel);
    });
  }

  #fetchShared(timeoutMs: number): Promise<TokenResult> {
    this.#fetching ??= this.#fetch(timeoutMs).finally(() => {
      this.#fetching = undefined;
    });
    return this.#fetching;
  }

  async #fetch(timeoutMs: number): Promise<TokenResult> {
    const settings = this.#settings;
    const requestedAt = this.#clock.elapsed();
    const grant = await (settings.credential === undefined
      ? signInAsManagedIdentity(settings, this.#clock, timeoutMs)
      : signInAsApp(settings, this.#client, timeoutMs));
    if (grant.kind === "granted") {
      const expiresAt = requestedAt + grant.lifetimeMs;
      this.#cached = {
        grant,
        renewAt: expiresAt - Math.min(RENEW_EARLY_MS, grant.lifetimeMs / 2),
        retireAt: expiresAt - Math.min(RETIRE_EARLY_MS, grant.lifetimeMs / 10),
      };
    }
    return grant;
  }
}

export function tokenRefused({ cause }: TokenFailure): Problem {
  return new Problem({
    code: "token-refused",
    problem: `Entra ID gave no token: ${cause}.`,
    mend: "Check the tenant, the client id and the credential under auth.",
  });
}

/** Checks that Entra ID gives a token. The token is sent nowhere. */
export async function probeToken(app: EntraSettings, clock: Clock, signal: AbortSignal): Promise<ProbeResult> {
  const grant = await withProbeClient(clock, signal, (client, timeoutMs) =>
    new EntraTokens(app, client, clock).get(timeoutMs),
  );
  if (grant.kind === "granted") return { status: "ok", text: `Entra ID gives a token for ${app.audience}.` };
  return {
    status: "failed",
    text: `Entra ID gives no token for ${app.audience}, because ${grant.cause}. Compare auth with the app registration.`,
  };
}
