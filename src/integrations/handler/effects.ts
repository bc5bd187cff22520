import type { AttemptsEffect } from "../../core/effect.ts";
import { writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery, TargetContext } from "../../core/target.ts";
import { retryWhileStoreIsDown } from "../store-retry.ts";
import type { OnceAnswer, OnceRequest } from "./messages.ts";

/** A claim outlasts its attempt by this much, so that it never runs out while its effect can still be running. */
const CLAIM_MARGIN_MS = 5_000;
const OK: OnceAnswer = { status: "ok" };
const CUT_SHORT = "An effect was not started, as its attempt had been cut short.";

/** `why` is fit for the log. The effect's name is not: keys come from payloads. */
interface EffectFailure {
  why: string;
  effect: string;
}

/** One attempt's dealings with the ledger. It remembers what went wrong, which a handler's `catch` must not hide. */
export class AttemptEffects {
  /** The first effect that may have happened without the ledger saying so. */
  firstInDoubt: EffectFailure | undefined;
  /** The first effect that was not let start. */
  firstRefused: EffectFailure | undefined;
  /** Whether one of its effects has taken place, in this attempt or before it. */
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

  /** Waits for the calls under way: a completion counts even if the process died right after sending it. */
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

  async #claim(effect: AttemptsEffect): Promise<OnceAnswer> {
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
      // A claim whose answer was lost may have been committed.
      return this.#releaseClaim(effect, `An effect was not started. ${this.#explain(error)}`);
    }
  }

  /** Frees the key if this attempt holds it. Failing that, the claim runs out and a person is asked, which is safe. */
  async #releaseClaim(effect: AttemptsEffect, why: string): Promise<OnceAnswer> {
    await this.#context.ledger.fail(effect, "It was not started.").catch(() => {});
    return { status: "refused", why };
  }

  /** Only this process knows how the effect ended, so it is offered to the store for as long as the attempt lasts. */
  async #record(howItEnded: string, write: () => Promise<void>): Promise<OnceAnswer> {
    try {
      await retryWhileStoreIsDown(write, this.#context.clock, () => this.#isOver);
      return OK;
    } catch (error) {
      return {
        status: "in-doubt",
        why: `An effect ${howItEnded}, but that could not be recorded. ${this.#explain(error)}`,
      };
    }
  }

  #explain(error: unknown): string {
    if (error instanceof Problem) return error.details.problem;
    const { route, jobId } = this.#delivery.lease;
    this.#context.log.error({ route, jobId, err: error }, "ledger failed unexpectedly");
    return "See the log.";
  }
}
