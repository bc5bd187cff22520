import type { Allowance } from "../../core/allowance.ts";
import { type Clock, sleep } from "../../core/clock.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import type { EntraSettings } from "../entra/settings.ts";
import { EntraTokens } from "../entra/tokens.ts";
import { HttpClient, type HttpRequest } from "../http/client.ts";
import { type HttpReply, type HttpResult, headerOf } from "../http/exchange.ts";
import { readRetryAfter } from "../http/retry-after.ts";
import { readUrl } from "../http/url.ts";
import { payloadOf } from "./payload.ts";

export const MAX_PAGE_BYTES = 32 * 2 ** 20;
const DEFAULT_TIMEOUT_MS = 60_000;
const TRIES = 3;
const FIRST_BACKOFF_MS = 1_000;
const THROTTLED = [429, 503];
const PASSING = [...THROTTLED, 408, 500, 502, 504];

export interface RestOptions {
  /** What messages call it, such as "Microsoft Graph". */
  service: string;
  /** No call goes anywhere else. */
  origin: string;
  auth: EntraSettings | undefined;
  /** Sent with every call. Lower-case names. */
  headers?: Record<string, string> | undefined;
  timeoutMs?: number | undefined;
  allowance: Allowance;
  clock: Clock;
  /** Closes the client, and makes the calls under way reject. */
  signal: AbortSignal;
}

export interface RestRequest {
  method?: string | undefined;
  /** Whole, and ready to be sent. */
  url: string;
  headers?: Record<string, string> | undefined;
  /** Bytes go out as they are. */
  body?: Json | Uint8Array | undefined;
  /** Whether it is sent again after a passing failure. A GET is, unless this says otherwise. */
  isRepeatable?: boolean | undefined;
  /** For a caller in a hurry: once it is aborted, no further try begins. */
  signal?: AbortSignal | undefined;
}

/** Calls one JSON service with its token, and within its allowance. */
export class RestClient {
  readonly #options: RestOptions;
  readonly #http: HttpClient;
  readonly #tokens: EntraTokens | undefined;

  constructor(options: RestOptions) {
    const { auth, clock, signal } = options;
    this.#options = options;
    this.#http = new HttpClient(clock);
    this.#tokens = auth && new EntraTokens(auth, this.#http, clock);
    signal.addEventListener("abort", () => void this.#http.close());
  }

  /** Gives the reply, whatever its status. Rejects with a problem if none came. */
  async send({ method = "GET", isRepeatable = method === "GET", ...request }: RestRequest): Promise<HttpReply> {
    const { service, allowance, clock, signal } = this.#options;
    const patience = request.signal ? AbortSignal.any([signal, request.signal]) : signal;
    const prepared = this.#prepare(method, request);
    for (let tries = 1; ; tries++) {
      await allowance.take(patience);
      const result = await this.#sendOnce(prepared);
      signal.throwIfAborted();

      const backoffMs = FIRST_BACKOFF_MS * 2 ** (tries - 1);
      const status = result.kind === "reply" ? result.status : undefined;
      if (result.kind === "reply" && THROTTLED.includes(result.status)) {
        allowance.pause(readRetryAfter(headerOf(result, "retry-after") ?? "", clock.now()) ?? backoffMs);
      }
      const isWorthAnother = status === 429 || (isRepeatable && (status === undefined || PASSING.includes(status)));
      if (isWorthAnother && tries < TRIES) await sleep(clock, backoffMs, patience);
      else if (result.kind === "reply") return decodedAhead(result);
      else throw unreachable(service, result.cause);
    }
  }

  /** One try, for a caller that decides by itself what may be repeated. `signal` cuts it short. */
  async attempt({ method = "GET", ...request }: RestRequest, signal: AbortSignal): Promise<HttpResult> {
    const { allowance, clock } = this.#options;
    const prepared = this.#prepare(method, request);
    await allowance.take(signal);
    const result = await this.#sendOnce(prepared, signal);
    if (result.kind === "reply" && THROTTLED.includes(result.status)) {
      allowance.pause(readRetryAfter(headerOf(result, "retry-after") ?? "", clock.now()) ?? 0);
    }
    return result;
  }

  #prepare(method: string, { url, headers, body }: RestRequest): HttpRequest {
    const { origin, path } = readUrl(url);
    if (origin !== this.#options.origin) throw foreignLink(this.#options.service);
    return {
      origin,
      path,
      method,
      maxReplyBytes: MAX_PAGE_BYTES,
      headers: {
        accept: "application/json",
        "user-agent": "onceflow",
        ...(body === undefined ? {} : { "content-type": "application/json" }),
        ...this.#options.headers,
        ...headers,
      },
      body: body === undefined ? null : body instanceof Uint8Array ? body : Buffer.from(writeJson(body)),
    };
  }

  async #sendOnce(request: HttpRequest, wanted?: AbortSignal): Promise<HttpResult> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = this.#options;
    if (!this.#tokens) return this.#http.send(request, timeoutMs, wanted);

    const grant = await this.#tokens.get(timeoutMs);
    signal.throwIfAborted();
    if (grant.kind === "failed") throw noToken(grant.cause);
    const headers = { ...request.headers, authorization: `Bearer ${grant.token}` };
    const result = await this.#http.send({ ...request, headers }, timeoutMs, wanted);
    if (result.kind === "reply" && result.status === 401) this.#tokens.drop(grant.token);
    return result;
  }
}

async function decodedAhead(reply: HttpReply): Promise<HttpReply> {
  if (reply.isWhole && reply.status < 300) await payloadOf(reply).decodeAhead();
  return reply;
}

function unreachable(service: string, cause: string): Problem {
  return new Problem({
    code: "service-unreachable",
    problem: `${service} gave no answer: ${cause}.`,
    mend: "Check the address, and that this machine can reach it.",
  });
}

export function foreignLink(service: string): Problem {
  return new Problem({
    code: "foreign-link",
    problem: `${service} gave a link to another origin, which was not followed.`,
    mend: "Check that the configured address is the service's own, and not that of a proxy.",
  });
}

export function noToken(cause: string): Problem {
  return new Problem({
    code: "token-refused",
    problem: `Entra ID gave no token: ${cause}.`,
    mend: "Check the tenant, the client id and the credential under auth.",
  });
}
