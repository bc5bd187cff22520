import type { ContainerClient } from "@azure/storage-blob";
import type { EntraSettings } from "../../../clients/entra/settings.ts";
import { EntraTokens } from "../../../clients/entra/tokens.ts";
import { HttpClient } from "../../../clients/http/client.ts";
import type { Clock } from "../../../core/clock.ts";
import { withPeers } from "../../../core/peers.ts";
import { Problem } from "../../../core/problem.ts";
import { writeDuration } from "../../../core/settings.ts";
import { BlobFailure, factsOf } from "./failure.ts";
import type { ContainerSettings } from "./settings.ts";

export const PACKAGES = ["@azure/storage-blob@12.32.0"];

/** No request carries more than a block or a page, so one limit suits all. */
const REQUEST_TIMEOUT_MS = 120_000;
const TOKEN_TIMEOUT_MS = 30_000;
/** Enough for a hiccup. An outage is for the callers, who show it and wait. */
const OPTIONS = { retryOptions: { maxTries: 3, retryDelayInMs: 200 } };

type Request<Result> = (client: ContainerClient, abortSignal: AbortSignal) => Promise<Result>;

/** The SDK's client for one container. The SDK is loaded on first use. */
export class Connection {
  /** It holds no secret. */
  readonly address: string;
  readonly #settings: ContainerSettings;
  readonly #clock: Clock;
  #client: Promise<ContainerClient> | undefined;

  constructor(settings: ContainerSettings, clock: Clock) {
    this.address = `${settings.account.url}/${settings.container}`;
    this.#settings = settings;
    this.#clock = clock;
  }

  /** It reaches nothing. */
  open(): Promise<ContainerClient> {
    this.#client ??= this.#createClient();
    return this.#client;
  }

  /** Rejects with a `BlobFailure`, or with the reason of `signal`. */
  async send<Result>(signal: AbortSignal | undefined, request: Request<Result>): Promise<Result> {
    const client = await this.open();
    signal?.throwIfAborted();
    const controller = new AbortController();
    const abort = () => controller.abort();
    const cancelTimeout = this.#clock.after(REQUEST_TIMEOUT_MS, abort);
    signal?.addEventListener("abort", abort);
    try {
      return await request(client, controller.signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Problem) throw error;
      const timeout = { cause: `it gave no answer in ${writeDuration(REQUEST_TIMEOUT_MS)}` };
      throw new BlobFailure(this.address, controller.signal.aborted ? timeout : factsOf(error));
    } finally {
      cancelTimeout();
      signal?.removeEventListener("abort", abort);
    }
  }

  async #createClient(): Promise<ContainerClient> {
    const { account, container } = this.#settings;
    const { credential } = account;
    if (account.container && account.container !== container) throw otherContainer(this.address);
    const { ContainerClient, StorageSharedKeyCredential } = await withPeers(import("@azure/storage-blob"), {
      code: "blob-not-installed",
      problem: "The configuration uses Blob Storage, and its package is not installed.",
      packages: PACKAGES,
    });
    switch (credential.kind) {
      case "sas":
        return new ContainerClient(this.address + credential.query, undefined, OPTIONS);
      case "key":
        return new ContainerClient(this.address, new StorageSharedKeyCredential(account.name, credential.key), OPTIONS);
      case "entra":
        return new ContainerClient(this.address, this.#tokenCredential(credential.app), OPTIONS);
    }
  }

  #tokenCredential(app: EntraSettings) {
    const tokens = new EntraTokens(app, new HttpClient(this.#clock), this.#clock);
    return {
      getToken: async () => {
        const grant = await tokens.get(TOKEN_TIMEOUT_MS);
        // As it seems to have expired, the SDK asks for each request, and `tokens` alone decides when to renew.
        if (grant.kind === "granted") return { token: grant.token, expiresOnTimestamp: 0 };
        throw new BlobFailure(this.address, { cause: `Entra ID gave no token, because ${grant.cause}`, status: 401 });
      },
    };
  }
}

function otherContainer(address: string): Problem {
  return new Problem({
    code: "container-mismatch",
    problem: `The settings for ${address} have an account.url that names another container.`,
    mend: "Make the two agree.",
  });
}
