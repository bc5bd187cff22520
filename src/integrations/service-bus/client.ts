// Wraps Azure's Service Bus SDK: its connection, its errors and its values.
import type { ServiceBusClient, TokenCredential } from "@azure/service-bus";
import type { EntraSettings } from "../../clients/entra/settings.ts";
import { EntraTokens } from "../../clients/entra/tokens.ts";
import { HttpClient } from "../../clients/http/client.ts";
import { networkErrorCause } from "../../clients/http/result.ts";
import type { Clock } from "../../core/clock.ts";
import { ExactNumber, type Json, writeJson } from "../../core/json.ts";
import { importOptional } from "../../core/package.ts";
import { Problem } from "../../core/problem.ts";
import { type BusEntitySettings, pathOf } from "./settings.ts";

/** The SDK's retries are off, since it would repeat a send that may have arrived. Callers decide on retries. */
const CLIENT_OPTIONS = { retryOptions: { maxRetries: 0 } };
const TOKEN_TIMEOUT_MS = 30_000;
/**
 * The token lifetime that the SDK is told. It renews a token two minutes before expiry, so it then asks every minute,
 * and our own token cache decides when to fetch a new one.
 */
const REPORTED_TOKEN_LIFE_MS = 180_000;
const CLOSE_TIMEOUT_MS = 2_000;

/** For each kind of failure: its cause, as a clause, and how to fix it. */
const FAILURES = {
  unauthorized: [
    "the credential was refused, or lacks a right",
    "Check the key or secret, and the namespace's firewall. A source needs Listen or the role Azure Service Bus " +
      "Data Receiver; a target needs Send or Azure Service Bus Data Sender.",
  ],
  missing: ["it does not exist", "Create it, or correct its name."],
  disabled: ["it is disabled", "Set its status to Active."],
  full: ["it is full, or a quota of the namespace is used up", "Take messages out of it, or raise its size."],
  busy: ["the namespace is throttling", "Send less, or give the namespace more capacity."],
  "too-large": ["the message is larger than it takes", "Send less in one message, or use the Premium tier."],
  "needs-sessions": ["it requires sessions", "Set sessions: true on a source, or sessionId on a target."],
  "no-sessions": ["it does not have sessions", "Remove sessions from the source."],
  refused: ["it refused the request", "Check the entity's settings and the message's properties."],
  broken: ["the service reported an error of its own", "Check the service's health."],
  "lock-lost": ["a lock ran out", "Raise its lock duration if this recurs."],
  silent: ["it gave no answer in time", "Check the network, port 5671 and the service's health."],
  disconnected: [
    "the connection failed",
    "Check the namespace's name, the network, port 5671 and the service's health.",
  ],
} as const;

export type BusFailureKind = keyof typeof FAILURES;

const KIND_BY_CODE: Record<string, BusFailureKind> = {
  UnauthorizedAccess: "unauthorized",
  MessagingEntityNotFound: "missing",
  MessagingEntityDisabled: "disabled",
  QuotaExceeded: "full",
  ServiceBusy: "busy",
  SenderBusyError: "busy",
  MessageSizeExceeded: "too-large",
  InvalidOperationError: "refused",
  ArgumentError: "refused",
  ArgumentOutOfRangeError: "refused",
  InternalServerError: "broken",
  MessageLockLost: "lock-lost",
  SessionLockLost: "lock-lost",
  SessionCannotBeLocked: "lock-lost",
  ServiceTimeout: "silent",
};

const LONG_BYTES = 8;
const GUID_BYTES = 16;

type Sdk = typeof import("@azure/service-bus");

/** The SDK's client for one queue, topic or subscription. It connects on first use, and reconnects by itself. */
export class BusConnection {
  /** The host and the path, for error messages. It holds no secret. */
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

  /**
   * Makes one SDK request. Rejects with a `BusFailure`, or with the signal's reason as soon as it is aborted: the SDK
   * does not obey a signal at every step.
   */
  call<Result>(signal: AbortSignal, request: (options: { abortSignal: AbortSignal }) => Promise<Result>) {
    return new Promise<Result>((resolve, reject) => {
      signal.throwIfAborted();
      // The SDK never removes its listeners from a signal. They would pile up on ours, so it gets one for this call.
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

  /** Waits only briefly for the broker to confirm the close, since nothing depends on that. */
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

export function loadSdk(): Promise<Sdk> {
  return importOptional(import("@azure/service-bus"), {
    code: "service-bus-not-installed",
    problem: "The configuration uses Service Bus, and its package is not installed.",
    packages: ["@azure/service-bus@7.9.5"],
  });
}

/** A failed request to Service Bus. It keeps nothing of the SDK's error, whose text may quote a token or a message. */
export class BusFailure extends Problem {
  readonly kind: BusFailureKind;

  constructor(address: string, kind: BusFailureKind, cause: string = FAILURES[kind][0]) {
    const problem = `Service Bus at ${address} cannot be used: ${cause}.`;
    super({ code: "service-bus-failed", status: 503, problem, mend: FAILURES[kind][1] });
    this.kind = kind;
  }
}

export function failureOf(address: string, thrown: unknown): BusFailure {
  if (thrown instanceof BusFailure) return thrown;
  // A host with several IP addresses gives one error for each. The first is used.
  const error: Error & { code?: string } = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
  // The SDK reports a code that it does not know as GeneralError, and puts the real one at the start of the message.
  const code = error.code === "GeneralError" ? error.message.match(/^(\w+): /)?.[1] : error.code;
  const kind = KIND_BY_CODE[code ?? ""];
  if (!kind) return new BusFailure(address, "disconnected", networkErrorCause(Object.assign(new Error(), { code })));
  return new BusFailure(address, kind === "refused" ? refusalIn(error.message) : kind);
}

/** The errors about sessions share their code with other refusals, and differ only in their text. */
function refusalIn(message: string): BusFailureKind {
  if (/does not require sessions/i.test(message)) return "no-sessions";
  return /requires sessions|SessionId was not set/i.test(message) ? "needs-sessions" : "refused";
}

/**
 * An AMQP value as JSON. The SDK gives a GUID, and a number past 2^53, as a Buffer, so a Buffer of 16 or 8 bytes may be
 * read as one of those.
 */
export function amqpToJson(value: unknown): Json {
  if (value instanceof Date) return value.toJSON();
  if (Buffer.isBuffer(value)) return readBytes(value);
  if (Array.isArray(value)) return value.map(amqpToJson);
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (!value) return null;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, amqpToJson(item)]));
}

function readBytes(bytes: Buffer): Json {
  if (bytes.length === GUID_BYTES) return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const isLong = bytes.length === LONG_BYTES && !Number.isSafeInteger(Number(bytes.readBigInt64BE()));
  return isLong ? new ExactNumber(String(bytes.readBigInt64BE())) : bytes.toString("base64");
}

/**
 * Objects, lists and numbers past 2^53 become JSON text: a message's property cannot hold the first two, and the SDK
 * would round the last.
 */
export function toApplicationProperty(value: Json): string | number | boolean | null {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return writeJson(value);
  return typeof value === "object" && value !== null ? writeJson(value) : value;
}
