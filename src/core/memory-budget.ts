import { Problem } from "./problem.ts";

/** A bound on the bytes that one source's requests hold in memory. Each source has its own, so none starves another. */
export class MemoryBudget {
  readonly #limit: number;
  #used = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /**
   * Throws the problem `busy` unless the bytes fit. A request that is alone always fits, since the source's body limit
   * bounds it.
   */
  take(bytes: number): void {
    if (this.#used > 0 && this.#used + bytes > this.#limit) {
      throw new Problem({
        code: "busy",
        status: 503,
        retryAfterMs: 1_000,
        problem: "This source has more requests under way than it may hold in memory. Nothing was stored.",
        mend: "Try again shortly.",
      });
    }
    this.#used += bytes;
  }

  release(bytes: number): void {
    this.#used -= bytes;
  }
}
