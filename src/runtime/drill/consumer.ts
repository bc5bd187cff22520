// What takes the place of a consumer that pulls a route's jobs.
import { type Clock, sleep } from "../../core/clock.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ConsumersVerdict } from "../../engine/worker/pull.ts";
import { type Fault, type Receiver, WORK_MS } from "./receiver.ts";

interface Surroundings {
  receiver: Receiver;
  fault: Fault | undefined;
  clock: Clock;
  lockMs: number;
  /** Undefined if no job is left that could ever be offered. */
  receive(): Promise<{ nth: number; message: JsonObject }[] | undefined>;
  settle(lockToken: string, verdict: ConsumersVerdict["verdict"]): Promise<void>;
}

const EVERY_MS = 60_000;

/** Comes every minute, as a scheduled flow does, but only while there is work, so that the play ends. */
export class Consumer {
  readonly #surroundings: Surroundings;
  #isComing = false;
  #hasHadJob = false;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  async comeWhileThereIsWork(): Promise<void> {
    const { fault, clock, receive } = this.#surroundings;
    if (this.#isComing) return;
    this.#isComing = true;
    await sleep(clock, fault?.kind === "refusal" ? fault.forMs - clock.elapsed() : WORK_MS);
    const handling: Promise<void>[] = [];
    for (let jobs = await receive(); jobs; jobs = await receive()) {
      handling.push(...jobs.map(({ nth, message }) => this.#handle(nth, message)));
      await sleep(clock, EVERY_MS);
    }
    this.#isComing = false;
    await Promise.all(handling);
  }

  async #handle(nth: number, message: JsonObject): Promise<void> {
    const { receiver, clock, lockMs, settle, fault: planned } = this.#surroundings;
    const attempt = { nth, attempt: Number(message.attempt), idempotencyKey: String(message.idempotencyKey) };
    const fault = this.#hasHadJob ? undefined : planned;
    this.#hasHadJob = true;
    if (fault?.kind === "rejection") {
      receiver.tell(attempt, "fault", "The consumer dead-letters the job");
      return settle(String(message.lockToken), "dead-letter");
    }

    if (fault?.kind === "slow") receiver.tell(attempt, "fault", "The consumer begins work that will outlast its lock");
    await sleep(clock, fault?.kind === "slow" ? lockMs + fault.lateMs : WORK_MS);
    receiver.work(attempt);
    if (fault?.kind === "no-success" || fault?.kind === "crash") {
      return receiver.tell(attempt, "fault", "The job is never settled, and its lock runs out");
    }
    return settle(String(message.lockToken), "complete");
  }
}
