import type { Answer, Call } from "../../../wdl/interpreter/index.ts";
import type { Fault } from "./script.ts";

const THROTTLED_CALLS = 2;

/** Rejects the call after which a run is to die. */
export class Crash extends Error {
  override readonly name = "Crash";
}

/** Brings one fault upon the calls of one action. */
export class Saboteur {
  readonly #fault: Fault | undefined;
  #strikes = 0;

  constructor(fault: Fault | undefined) {
    this.#fault = fault;
  }

  /** The answer to a call that is turned away before it does anything. */
  refusalOf(call: Call): Extract<Answer, { kind: "reply" }> | undefined {
    const refusal = { kind: "reply", headers: {}, body: { error: { message: "Try again later." } } } as const;
    if (this.#strikesAt(call, "outage", Number.POSITIVE_INFINITY)) return { ...refusal, statusCode: 503 };
    if (!this.#strikesAt(call, "throttling", THROTTLED_CALLS)) return undefined;
    return { ...refusal, statusCode: 429, headers: { "Retry-After": "10" } };
  }

  losesReplyTo(call: Call): boolean {
    return this.#strikesAt(call, "timeout", 1);
  }

  crashesAfter(call: Call): boolean {
    return this.#strikesAt(call, "crash", 1);
  }

  #strikesAt({ step }: Call, kind: Fault["kind"], times: number): boolean {
    return this.#fault?.kind === kind && this.#fault.site.step === step && this.#strikes++ < times;
  }
}
