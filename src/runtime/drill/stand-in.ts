// What takes the place of a target that is called. It answers with statuses, which the real classifier reads.
import { posix } from "node:path";
import { type Clock, sleep } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import type { Delivery, Pong, Target } from "../../core/target.ts";
import type { Report } from "../../engine/worker/callbacks.ts";
import { classifyFailure, classifyReply } from "../../integrations/http/classify.ts";
import { attemptOf, type Fault, type Receiver, WORK_MS } from "./receiver.ts";
import type { Route } from "./settings.ts";

interface Surroundings {
  receiver: Receiver;
  fault: Fault | undefined;
  clock: Clock;
  report(token: string, report: Report): Promise<void>;
}

export class StandIn implements Target {
  readonly idempotent: boolean;
  readonly callsBack: boolean;
  readonly #settings: Route["target"];
  readonly #surroundings: Surroundings;
  #firstCallAt: number | undefined;

  constructor(settings: Route["target"], surroundings: Surroundings) {
    this.idempotent = surroundings.receiver.idempotent;
    this.callsBack = settings.callback;
    this.#settings = settings;
    this.#surroundings = surroundings;
  }

  async deliver(delivery: Delivery): Promise<Outcome> {
    const { receiver, clock, fault: planned } = this.#surroundings;
    const attempt = attemptOf(delivery);
    const fault = this.#firstCallAt === undefined ? planned : undefined;
    this.#firstCallAt ??= clock.elapsed();

    const isRejected = planned?.kind === "rejection" && attempt.nth === 1;
    const refusal = isRejected ? { status: 400, retryAfterMs: undefined } : this.#refusal();
    if (refusal) {
      receiver.tell(attempt, "fault", `Attempt ${attempt.attempt} is turned away with ${refusal.status}`);
      return { ...this.#answer(refusal.status), retryAfterMs: refusal.retryAfterMs };
    }
    if (fault?.kind === "slow") return this.#workSlowly(delivery, fault);

    await sleep(clock, WORK_MS);
    receiver.work(attempt);
    if (fault?.kind === "crash") return new Promise(() => {});
    if (fault?.kind === "no-success") return this.#fail(delivery, fault);
    this.#callBack(delivery);
    return this.#answer(this.callsBack ? 202 : 200);
  }

  async ping(): Promise<Pong | undefined> {
    if (!["http", "subscriber"].includes(this.#settings.type)) return undefined;
    const refusal = this.#refusal();
    return { answer: String(refusal?.status ?? 404), isDown: refusal !== undefined };
  }

  async close(): Promise<void> {}

  #refusal(): Extract<Fault, { kind: "refusal" }> | undefined {
    const { fault, clock } = this.#surroundings;
    return fault?.kind === "refusal" && clock.elapsed() < (this.#firstCallAt ?? 0) + fault.forMs ? fault : undefined;
  }

  #workSlowly(delivery: Delivery, { status, lateMs }: Extract<Fault, { kind: "slow" }>): Outcome {
    const { receiver, clock } = this.#surroundings;
    const attempt = attemptOf(delivery);
    const text = status ? `A gateway answers ${status}, and the work goes on` : "The work begins, and will be overdue";
    receiver.tell(attempt, "fault", text);
    clock.after(lateMs + (status ? 0 : delivery.untilDeadlineMs), () => {
      receiver.work(attempt);
      this.#callBack(delivery);
    });
    return this.#answer(status ?? 202);
  }

  async #fail(delivery: Delivery, { status, runId }: Extract<Fault, { kind: "no-success" }>): Promise<Outcome> {
    const { receiver, clock } = this.#surroundings;
    if (status === undefined) await sleep(clock, delivery.timeoutMs - WORK_MS);
    receiver.tell(attemptOf(delivery), "fault", status ? `The answer is ${status}` : "No answer comes in time");
    return status
      ? this.#answer(status, runId)
      : classifyFailure({ kind: "unanswered", cause: "no answer came in time" });
  }

  #callBack({ callbackUrl }: Delivery): void {
    const { clock, report } = this.#surroundings;
    if (callbackUrl) clock.after(WORK_MS, () => void report(posix.basename(callbackUrl), { status: "succeeded" }));
  }

  #answer(status: number, runId?: string): Outcome {
    return { ...classifyReply({ kind: "reply", status, runId }, this.#settings), status, runId };
  }
}
