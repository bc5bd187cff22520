import type { ServiceBusClient, TokenCredential } from "@azure/service-bus";
import type { EntraSettings } from "../../../clients/entra/settings.ts";
import { EntraTokens } from "../../../clients/entra/tokens.ts";
import { HttpClient } from "../../../clients/http/client.ts";
import type { Clock } from "../../../core/clock.ts";
import { withPeers } from "../../../core/peers.ts";
import { BusFailure, failureOf } from "./failure.ts";
import { type BusEntitySettings, pathOf } from "./settings.ts";

type Sdk = typeof import("@azure/service-bus");

/** The SDK would repeat a send that may have arrived. Whether to try again is for the callers. */
const CLIENT_OPTIONS = { retryOptions: { maxRetries: 0 } };
const TOKEN_TIMEOUT_MS = 30_000;
/** The SDK asks again two minutes before a token's end. This has it ask each minute, and `EntraTokens` decide. */
const REPORTED_TOKEN_LIFE_MS = 180_000;
const CLOSE_TIMEOUT_MS = 2_000;

export function loadSdk(): Promise<Sdk> {
  return withPeers(import("@azure/service-bus"), {
    code: "service-bus-not-installed",
    problem: "The configuration uses Service Bus, and its package is not installed.",
    packages: ["@azure/service-bus@7.9.5"],
  });
}

/** The SDK's client for one queue, topic or subscription. It connects on first use, and again after a break. */
export class Connection {
  /** It holds no secret. */
  readonly address: string;
  readonly path: string;
  readonly client: ServiceBusClient;
  readonly #clock: Clock;

  constructor({ ServiceBusClient }: Sdk, settings: BusEntitySettings, clock: Clock) {
    const { host, credential } = settings.namespace;
    this.path = pathOf(settings);
    this.address = `${host}/${this.path}`;
    this.#clock = clock;
    this.client =
      credential.kind === "sas"
        ? new ServiceBusClient(credential.connectionString, CLIENT_OPTIONS)
        : new ServiceBusClient(host, this.#tokenCredential(credential.app), CLIENT_OPTIONS);
  }

  /** Rejects with a `BusFailure`, or with the reason of `signal`: at once, which the SDK does not do at every step. */
  call<Result>(signal: AbortSignal, request: (options: { abortSignal: AbortSignal }) => Promise<Result>) {
    return new Promise<Result>((resolve, reject) => {
      signal.throwIfAborted();
      // The SDK leaves listeners behind, so it gets a signal that lasts no longer than the call.
      const controller = new AbortController();
      const abort = () => {
        reject(signal.reason);
        controller.abort();
      };
      signal.addEventListener("abort", abort);
      request({ abortSignal: controller.signal })
        .then(resolve, (error) => reject(failureOf(this.address, error)))
        .finally(() => signal.removeEventListener("abort", abort));
    });
  }

  /** Nothing depends on the farewell, so a broker that does not answer it is not waited for. */
  close(): Promise<void> {
    return new Promise((resolve) => {
      const cancel = this.#clock.after(CLOSE_TIMEOUT_MS, resolve);
      void this.client
        .close()
        .then(resolve, () => resolve())
        .then(cancel);
    });
  }

  #tokenCredential(app: EntraSettings): TokenCredential {
    const tokens = new EntraTokens(app, new HttpClient(this.#clock), this.#clock);
    return {
      getToken: async () => {
        const grant = await tokens.get(TOKEN_TIMEOUT_MS);
        if (grant.kind === "granted") {
          return { token: grant.token, expiresOnTimestamp: Date.now() + REPORTED_TOKEN_LIFE_MS };
        }
        throw new BusFailure(this.address, "unauthorized", `Entra ID gave no token, because ${grant.cause}`);
      },
    };
  }
}
