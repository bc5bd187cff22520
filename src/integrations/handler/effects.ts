import { writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import type { AttemptEffect } from "../../core/ledger/effect.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery, TargetContext } from "../../core/target.ts";
import { retryWhileStoreIsDown } from "../shared/store-retry.ts";
import type { OnceAnswer, OnceRequest } from "./messages.ts";

/**
 * An effect's claim in the ledger outlasts the attempt's timeout by this much, so that it never runs out while the
 * effect may be running.
 */
const CLAIM_MARGIN_MS = 5_000;
const OK: OnceAnswer = { status: "ok" };
const CUT_SHORT = "An effect was not started, as its attempt had been cut short.";

/** Two sentences. `why` is safe to log. `effect` is not, since it names the ledger key, which comes from a payload. */
interface EffectFailure {
  why: string;
  effect: string;
}

/**
 * Answers the requests that a handler's `context.once` makes to the ledger during one attempt. It remembers which of
 * them failed, so that the handler cannot hide a failure by catching the error.
 */
export class AttemptEffects {
  /** The first effect that may have taken place without being recorded in the ledger. */
  firstInDoubt: EffectFailure | undefined;
  /** The first effect that was not allowed to start. */
  firstRefused: EffectFailure | undefined;
  /** Whether one of the job's effects has taken place, in this attempt or an earlier one. */
  hasCompletedEffect = false;
  readonly #delivery: Delivery;
  readonly #context: TargetContext;
  readonly #cutOff: AbortController;
  readonly #calls: Promise<unknown>[] = [];
  #isOver = false;

  constructor(delivery: Delivery, context: TargetContext, cutOff: AbortController) {
    this.#delivery = delivery;
    this.#context = context;
    this.#cutOff = cutOff;
  }

  /** The promise does not reject. */
  answer(request: OnceRequest): Promise<OnceAnswer> {
    const call = this.#carryOut(request).then((answer) => {
      if (request.verb === "complete" || answer.status === "done") this.hasCompletedEffect = true;
      if (!("why" in answer)) return answer;
      const failure = { why: answer.why, effect: `The effect is "${request.key}" in the scope "${request.scope}".` };
      if (answer.status === "in-doubt") this.firstInDoubt ??= failure;
      else this.firstRefused ??= failure;
      return answer;
    });
    this.#calls.push(call);
    return call;
  }

  /**
   * Waits for the requests in flight. An effect's completion is recorded even if the handler's process died right after
   * sending it.
   */
  async end(): Promise<void> {
    this.#isOver = true;
    await Promise.all(this.#calls);
  }

  async #carryOut(request: OnceRequest): Promise<OnceAnswer> {
    const { lease, attempt } = this.#delivery;
    const { ledger } = this.#context;
    const effect = { scope: request.scope, key: request.key, lease, attempt };
    switch (request.verb) {
      case "claim":
        return this.#claim(effect);
      case "complete":
        return this.#record("took place", () => ledger.complete(effect, readJson(request.result)));
      case "fail":
        return this.#record("failed", () => ledger.fail(effect, "It threw an error."));
      case "doubt":
        return { status: "in-doubt", why: request.why };
    }
  }

  async #claim(effect: AttemptEffect): Promise<OnceAnswer> {
    const { signal } = this.#cutOff;
    if (signal.aborted) return { status: "refused", why: CUT_SHORT };
    try {
      const { status, result } = await this.#context.ledger.claim(effect, this.#delivery.timeoutMs + CLAIM_MARGIN_MS);
      switch (status) {
        case "claimed":
          return signal.aborted || this.#isOver ? await this.#releaseClaim(effect, CUT_SHORT) : OK;
        case "done":
          return { status, result: writeJson(result) };
        case "in-progress":
          return { status: "refused", why: "An effect was not started, as another run's claim on it is in progress." };
        case "outcome-unknown":
          return { status: "in-doubt", why: "An earlier run left an effect in doubt. Settle it in the ledger." };
      }
    } catch (error) {
      if (error instanceof Problem && error.code === "lease-lost") this.#cutOff.abort("The attempt lost its lease.");
      // The ledger claim may have been committed although its answer was lost, so it is released.
      return this.#releaseClaim(effect, `An effect was not started. ${this.#explain(error)}`);
    }
  }

  /**
   * Frees the ledger key of an effect that was not started. If that fails, the claim runs out and the effect is in
   * doubt, which needs a person but repeats nothing.
   */
  async #releaseClaim(effect: AttemptEffect, why: string): Promise<OnceAnswer> {
    await this.#context.ledger.fail(effect, "It was not started.").catch(() => {});
    return { status: "refused", why };
  }

  /** Only this process knows how the effect ended, so the write is retried for as long as the attempt lasts. */
  async #record(howItEnded: string, write: () => Promise<void>): Promise<OnceAnswer> {
    try {
      await retryWhileStoreIsDown(write, this.#context.clock, () => this.#isOver);
      return OK;
    } catch (error) {
      const why = `An effect ${howItEnded}, but that could not be recorded. ${this.#explain(error)}`;
      return { status: "in-doubt", why };
    }
  }

  #explain(error: unknown): string {
    if (error instanceof Problem) return error.details.problem;
    const { route, jobId } = this.#delivery.lease;
    this.#context.log.error({ route, jobId, err: error }, "ledger failed unexpectedly");
    return "See the log.";
  }
}
