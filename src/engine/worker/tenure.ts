import type { Clock } from "../../core/clock.ts";

/** How long an attempt has run, and whether it can be sure of its lease. */
export class AttemptTimer {
  readonly #clock: Clock;
  readonly #sureForMs: number;
  readonly #startedAt: number;
  #leasedAt: number;

  constructor(clock: Clock, leaseMs: number) {
    this.#clock = clock;
    // The other half is for the time that the claim took to arrive.
    this.#sureForMs = leaseMs / 2;
    this.#startedAt = clock.elapsed();
    this.#leasedAt = this.#startedAt;
  }

  get elapsedMs(): number {
    return this.#clock.elapsed() - this.#startedAt;
  }

  /** Whether the lease may have become another node's. */
  get mayHaveLostLease(): boolean {
    return this.#clock.elapsed() - this.#leasedAt >= this.#sureForMs;
  }

  /** A renewal counts only if it was stored in time. */
  leaseRenewed(askedAt: number): void {
    if (!this.mayHaveLostLease) this.#leasedAt = askedAt;
  }
}
