// The system behind a route's target: it reaches nothing, and counts what it is made to do.
import type { Outcome } from "../../core/job.ts";
import type { Delivery, Lookup } from "../../core/target.ts";
import type { Moment } from "../../flows/drill/result.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import type { Route } from "./settings.ts";

export type Fault =
  /** Every call of the first `forMs` is turned away. A consumer stays away for that long. */
  | { kind: "refusal"; status: number; forMs: number; retryAfterMs?: number }
  /** The first delivery is refused for what it holds. */
  | { kind: "rejection" }
  /** The first attempt takes effect, and is answered with `status` or never. */
  | { kind: "no-success"; status?: number; runId?: string }
  /** The first attempt takes effect `lateMs` after it is in doubt: by `status`, or else by its deadline or lock. */
  | { kind: "slow"; lateMs: number; status?: number }
  /** The service dies as the first attempt takes effect. */
  | { kind: "crash" };

/** One attempt at the work of the play's nth delivery, counted from 1. */
export interface Attempt extends Pick<Delivery, "attempt" | "idempotencyKey"> {
  nth: number;
}

export interface Onlooker {
  tell(attempt: Attempt, kind: Moment["kind"], text: string): void;
  onEffect(attempt: Attempt): void;
}

/** Tells which delivery a call stems from. */
export const DELIVERY_HEADER = "x-onceflow-drill";
/** How long undisturbed work takes. */
export const WORK_MS = 100;

export function attemptOf({ trigger, attempt, idempotencyKey }: Delivery): Attempt {
  return { nth: Number(trigger.headers[DELIVERY_HEADER]), attempt, idempotencyKey };
}

/** One that is declared idempotent is taken at its word: it does the work of each idempotency key once. */
export class Receiver {
  readonly idempotent: boolean;
  readonly lookup: Lookup | undefined;
  readonly tell: Onlooker["tell"];
  readonly #onEffect: Onlooker["onEffect"];
  readonly #doneKeys = new Set<string>();

  constructor({ target, lookup }: Route, { tell, onEffect }: Onlooker) {
    this.idempotent = isIdempotent(target);
    this.lookup = lookup && { afterMs: lookup.after, ask: async (one) => this.#look(attemptOf(one)), async close() {} };
    this.tell = tell;
    this.#onEffect = onEffect;
  }

  work(attempt: Attempt): void {
    if (this.idempotent && this.#doneKeys.has(attempt.idempotencyKey)) {
      this.tell(attempt, "call", `The target knows the key of attempt ${attempt.attempt}, and does nothing`);
      return;
    }
    this.#doneKeys.add(attempt.idempotencyKey);
    this.#onEffect(attempt);
  }

  #look(attempt: Attempt): Outcome {
    const isDone = this.#doneKeys.has(attempt.idempotencyKey);
    const detail = `The lookup finds ${isDone ? "that the call took effect" : "no effect of the call"}`;
    this.tell(attempt, "call", detail);
    return { kind: isDone ? "done" : "transient", detail };
  }
}
