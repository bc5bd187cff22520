// Slows down the guessing of tokens. Once an address has failed MAX_FAILURES times, each token from it that is short
// enough to guess, right or wrong, waits for a time slot. Blocking the address would let one flow with a stale token
// stop all flows behind the same gateway. Delaying only wrong tokens would let a guesser tell the right one by its
// speed.
import { hash } from "node:crypto";
import { isIPv6 } from "node:net";
import { type Clock, sleep } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";

const MAX_FAILURES = 10;
/** An address's failures are forgotten this long after its last new failure. */
const RESET_AFTER_MS = 5 * 60_000;
const SLOT_MS = 250;
const MAX_WAIT_MS = 2_000;
export const MAX_CLIENTS = 10_000;
/** Every token that Onceflow generates is longer than this. Only an admin token that a user chose can be shorter. */
const UNGUESSABLE_LENGTH = 32;

interface ClientRecord {
  /** Fingerprints of the wrong secrets that the client tried. Repeating the same wrong secret is not a new guess. */
  failures: Set<number>;
  lastFailureAt: number;
  nextSlotAt: number;
}

/** Limits the failed sign-ins of each client address, on this node. */
export class SignInThrottle {
  readonly #clock: Clock;
  readonly #log: Log;
  /** By IPv4 address or IPv6 network, ordered by last failure, so that the first client is the one to evict. */
  readonly #clients = new Map<string, ClientRecord>();

  constructor(clock: Clock, log: Log) {
    this.#clock = clock;
    this.#log = log;
  }

  /**
   * Resolves once the client may learn whether its token is valid, or rejects with 429. Call this after the store has
   * been asked for the token: a check before that would let any number of simultaneous guesses through, as none of them
   * would have been counted as a failure yet.
   */
  async check(address: string, secret: string, isValid: boolean): Promise<void> {
    const client = this.#findThrottled(address);
    if (!isValid && client?.failures.has(fingerprintOf(secret))) return;
    if (!isValid) this.countFailure(address, secret);
    if (!client) return;
    if (secret.length < UNGUESSABLE_LENGTH) await this.waitForSlot(address);
    if (!isValid) throw tooManyAttempts();
  }

  /** If the address has failed too often, waits for its next time slot, or rejects with 429 if that is too far off. */
  async waitForSlot(address: string): Promise<void> {
    const client = this.#findThrottled(address);
    if (!client) return;
    const now = this.#clock.elapsed();
    const waitMs = Math.max(0, client.nextSlotAt - now);
    if (waitMs > MAX_WAIT_MS) throw tooManyAttempts();
    client.nextSlotAt = now + waitMs + SLOT_MS;
    if (waitMs > 0) await sleep(this.#clock, waitMs);
  }

  countFailure(address: string, secret: string): void {
    const key = networkOf(address);
    const client = this.#find(key) ?? { failures: new Set(), lastFailureAt: 0, nextSlotAt: 0 };
    const fingerprint = fingerprintOf(secret);
    if (client.failures.has(fingerprint)) return;
    if (client.failures.size < MAX_FAILURES) {
      client.failures.add(fingerprint);
      if (client.failures.size === MAX_FAILURES) this.#log.warn({ address }, "too many failed sign-ins");
    }
    client.lastFailureAt = this.#clock.elapsed();
    this.#clients.delete(key);
    this.#clients.set(key, client);
    const [oldest = ""] = this.#clients.keys();
    if (this.#clients.size > MAX_CLIENTS) this.#clients.delete(oldest);
  }

  #findThrottled(address: string): ClientRecord | undefined {
    if (this.#clients.size === 0) return undefined;
    const client = this.#find(networkOf(address));
    return client?.failures.size === MAX_FAILURES ? client : undefined;
  }

  #find(key: string): ClientRecord | undefined {
    const client = this.#clients.get(key);
    return client && this.#clock.elapsed() - client.lastFailureAt < RESET_AFTER_MS ? client : undefined;
  }
}

const fingerprintOf = (secret: string): number => hash("sha256", secret, "buffer").readUIntBE(0, 6);

/** Groups IPv6 addresses by their /64 network, because one client can use any address in that network. */
function networkOf(address: string): string {
  if (!isIPv6(address) || address.includes(".")) return address;
  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16))
    .join(":");
}

function tooManyAttempts(): Problem {
  return new Problem({
    code: "too-many-attempts",
    status: 429,
    retryAfterMs: MAX_WAIT_MS,
    problem: "Too many sign-ins from this address have failed.",
    mend: "Check the token, wait a moment and try again.",
  });
}
