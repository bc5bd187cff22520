// What takes the place of a route's target, or of the consumer that pulls its jobs. A stand-in calls no other system:
// it acts out the play's fault, and reports each time that it does the work.
import { posix } from "node:path";
import { type Clock, MINUTE_MS, sleep } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Delivery, PingReply, Target } from "../../core/target.ts";
import type { WitnessStep } from "../../flows/drill/result.ts";
import { classifyFailure, classifyReply } from "../../integrations/http/classify.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import type { DrilledRoute } from "./settings.ts";

/** A fault that the drill injects into the target of a route. */
export type TargetFault =
  /** Every call in the first `forMs` is turned away. A consumer stays away for that long. */
  | { kind: "refusal"; status: number; forMs: number; retryAfterMs?: number }
  /** The first delivery is refused for its content. */
  | { kind: "rejection" }
  /** The first attempt takes effect, and is answered with `status`, or else never. */
  | { kind: "no-success"; status?: number; runId?: string }
  /**
   * The first attempt takes effect late: `lateMs` after it is answered with `status`, or with no `status`, `lateMs`
   * after its deadline or lock has run out.
   */
  | { kind: "slow"; lateMs: number; status?: number }
  /** The service dies as the first attempt takes effect. */
  | { kind: "crash" };

/** One attempt at the job of a delivery. */
export interface WorkAttempt extends Pick<Delivery, "attempt" | "idempotencyKey"> {
  /** The delivery's number in the play, counted from 1. */
  nth: number;
}

export interface StandInContext {
  target: DrilledRoute["target"];
  fault: TargetFault | undefined;
  clock: Clock;
  record(attempt: WorkAttempt, kind: WitnessStep["kind"], text: string): void;
  /** Does the work of the attempt, unless an idempotent target has done it before. */
  work(attempt: WorkAttempt): void;
}

/**
 * A header that the drill adds to each event. It holds the delivery's number, so a stand-in knows what a call is for.
 */
export const DELIVERY_HEADER = "x-onceflow-drill";
/** How long undisturbed work takes. */
export const WORK_MS = 100;
const CONSUMER_INTERVAL_MS = MINUTE_MS;

/** Stands in for a target that is called. It answers with HTTP statuses, which the service's own rules classify. */
export class StandInTarget implements Target {
  readonly idempotent: boolean;
  readonly callsBack: boolean;
  readonly #context: StandInContext;
  readonly #reportSuccess: (token: string) => void;
  #firstCallAt: number | undefined;

  constructor(context: StandInContext, reportSuccess: (token: string) => void) {
    this.idempotent = isIdempotent(context.target);
    this.callsBack = context.target.callback;
    this.#context = context;
    this.#reportSuccess = reportSuccess;
  }

  async deliver(delivery: Delivery): Promise<Outcome> {
    const { record, work, clock, fault: planned } = this.#context;
    const attempt = attemptOf(delivery);
    const fault = this.#firstCallAt === undefined ? planned : undefined;
    this.#firstCallAt ??= clock.elapsed();

    const isRejected = planned?.kind === "rejection" && attempt.nth === 1;
    const refusal = isRejected ? { status: 400, retryAfterMs: undefined } : this.#refusal();
    if (refusal) {
      record(attempt, "fault", `Attempt ${attempt.attempt} is turned away with ${refusal.status}`);
      return { ...this.#answer(refusal.status), retryAfterMs: refusal.retryAfterMs };
    }
    if (fault?.kind === "slow") return this.#workSlowly(delivery, fault);

    await sleep(clock, WORK_MS);
    work(attempt);
    if (fault?.kind === "crash") return new Promise(() => {});
    if (fault?.kind === "no-success") return this.#fail(delivery, fault);
    this.#callBack(delivery);
    return this.#answer(this.callsBack ? 202 : 200);
  }

  async ping(): Promise<PingReply | undefined> {
    if (!["http", "subscriber"].includes(this.#context.target.type)) return undefined;
    const refusal = this.#refusal();
    return { answer: String(refusal?.status ?? 404), isDown: refusal !== undefined };
  }

  async close(): Promise<void> {}

  #refusal(): Extract<TargetFault, { kind: "refusal" }> | undefined {
    const { fault, clock } = this.#context;
    return fault?.kind === "refusal" && clock.elapsed() < (this.#firstCallAt ?? 0) + fault.forMs ? fault : undefined;
  }

  #workSlowly(delivery: Delivery, { status, lateMs }: Extract<TargetFault, { kind: "slow" }>): Outcome {
    const { record, work, clock } = this.#context;
    const attempt = attemptOf(delivery);
    const text = status ? `A gateway answers ${status}, and the work goes on` : "The work begins, and will be overdue";
    record(attempt, "fault", text);
    clock.after(lateMs + (status ? 0 : delivery.untilDeadlineMs), () => {
      work(attempt);
      this.#callBack(delivery);
    });
    return this.#answer(status ?? 202);
  }

  async #fail(delivery: Delivery, { status, runId }: Extract<TargetFault, { kind: "no-success" }>): Promise<Outcome> {
    const { record, clock } = this.#context;
    if (status === undefined) await sleep(clock, delivery.timeoutMs - WORK_MS);
    record(attemptOf(delivery), "fault", status ? `The answer is ${status}` : "No answer comes in time");
    return status
      ? this.#answer(status, runId)
      : classifyFailure({ kind: "unanswered", cause: "no answer came in time" });
  }

  #callBack({ callbackUrl }: Delivery): void {
    if (callbackUrl) this.#context.clock.after(WORK_MS, () => this.#reportSuccess(posix.basename(callbackUrl)));
  }

  #answer(status: number, runId?: string): Outcome {
    return { ...classifyReply({ kind: "reply", status, runId }, this.#context.target), status, runId };
  }
}

/** The service's side of pulling. */
interface PullEndpoints {
  /** Gives undefined if no job is left that could ever be offered. `nth` is the number of the job's delivery. */
  receive(): Promise<{ nth: number; message: JsonObject }[] | undefined>;
  settle(lockToken: string, verdict: "complete" | "dead-letter"): Promise<void>;
}

/** Pulls jobs every minute, as a scheduled flow does, but only while there are jobs, so that the play ends. */
export class StandInConsumer {
  readonly #context: StandInContext;
  readonly #service: PullEndpoints;
  #isPulling = false;
  #hasHadJob = false;

  constructor(context: StandInContext, service: PullEndpoints) {
    this.#context = context;
    this.#service = service;
  }

  async pullUntilIdle(): Promise<void> {
    const { fault, clock } = this.#context;
    const { receive } = this.#service;
    if (this.#isPulling) return;
    this.#isPulling = true;
    await sleep(clock, fault?.kind === "refusal" ? fault.forMs - clock.elapsed() : WORK_MS);
    const handling: Promise<void>[] = [];
    for (let jobs = await receive(); jobs; jobs = await receive()) {
      handling.push(...jobs.map(({ nth, message }) => this.#handle(nth, message)));
      await sleep(clock, CONSUMER_INTERVAL_MS);
    }
    this.#isPulling = false;
    await Promise.all(handling);
  }

  async #handle(nth: number, message: JsonObject): Promise<void> {
    const { record, work, clock, target, fault: planned } = this.#context;
    const attempt = { nth, attempt: Number(message.attempt), idempotencyKey: String(message.idempotencyKey) };
    const fault = this.#hasHadJob ? undefined : planned;
    this.#hasHadJob = true;

    if (fault?.kind === "rejection") {
      record(attempt, "fault", "The consumer dead-letters the job");
      return this.#service.settle(String(message.lockToken), "dead-letter");
    }
    if (fault?.kind === "slow") record(attempt, "fault", "The consumer begins work that will outlast its lock");
    await sleep(clock, fault?.kind === "slow" ? target.lock + fault.lateMs : WORK_MS);
    work(attempt);
    if (fault?.kind === "no-success" || fault?.kind === "crash") {
      return record(attempt, "fault", "The job is never settled, and its lock runs out");
    }
    return this.#service.settle(String(message.lockToken), "complete");
  }
}

export function attemptOf({ trigger, attempt, idempotencyKey }: Delivery): WorkAttempt {
  return { nth: Number(trigger.headers[DELIVERY_HEADER]), attempt, idempotencyKey };
}
