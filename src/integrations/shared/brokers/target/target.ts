import type { Outcome } from "../../../../core/job.ts";
import type { Probe } from "../../../../core/probe.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeDuration } from "../../../../core/settings.ts";
import type { Delivery, Target, TargetContext } from "../../../../core/target.ts";
import { type Scope, triggerScope } from "../../../../wdl/expressions/index.ts";
import { messageOf, type OutgoingMessage } from "./message.ts";
import type { BrokerTargetSettings } from "./settings.ts";

/** One attempt's work. */
export interface SendAttempt {
  message: OutgoingMessage;
  /** For the broker's own templates. */
  scope: Scope;
  /** Aborted once the attempt is cut short. */
  signal: AbortSignal;
  /** Call it just before the message can leave. It throws if the attempt is over, and then nothing may be sent. */
  beforeSend(): void;
}

/** One broker's side of a target. */
export interface BrokerSender {
  /** Gets ready, without reaching anything. */
  open(): Promise<void>;
  probe: Probe;
  /** Sends once, and waits for the broker's word. It rejects with a problem only if the event makes no message. */
  send(sending: SendAttempt): Promise<Outcome>;
  close(): Promise<void>;
}

/** Sends each job as one message. */
export class BrokerTarget implements Target {
  readonly idempotent: boolean;
  readonly probe: Probe = (signal) => this.#sender.probe(signal);
  readonly #sender: BrokerSender;
  readonly #settings: BrokerTargetSettings;
  readonly #context: TargetContext;
  /** Each ends one attempt, with a clause that says why. */
  readonly #underWay = new Set<(why: string) => void>();

  constructor(sender: BrokerSender, settings: BrokerTargetSettings, context: TargetContext) {
    this.idempotent = settings.idempotent;
    this.#sender = sender;
    this.#settings = settings;
    this.#context = context;
  }

  open(): Promise<void> {
    return this.#sender.open();
  }

  deliver(delivery: Delivery): Promise<Outcome> {
    return new Promise((resolve) => {
      const controller = new AbortController();
      let hasGoneOut = false;
      const beforeSend = () => {
        controller.signal.throwIfAborted();
        hasGoneOut = true;
      };
      const end = (outcome: Outcome) => {
        cancelTimeout();
        this.#underWay.delete(cutShort);
        resolve(outcome);
      };
      const cutShort = (why: string) => {
        end(hasGoneOut ? unconfirmed(why) : unsent(why));
        controller.abort();
      };
      const cancelTimeout = this.#context.clock.after(delivery.timeoutMs, () =>
        cutShort(`the timeout of ${writeDuration(delivery.timeoutMs)} ran out`),
      );
      this.#underWay.add(cutShort);
      this.#send(delivery, { signal: controller.signal, beforeSend }).then(end, (error) => {
        if (!controller.signal.aborted) end(this.#outcomeOf(error, hasGoneOut));
      });
    });
  }

  async close(): Promise<void> {
    for (const cutShort of this.#underWay) cutShort("Onceflow was stopping");
    await this.#sender.close();
  }

  async #send(delivery: Delivery, attempt: Pick<SendAttempt, "signal" | "beforeSend">): Promise<Outcome> {
    const message = await messageOf(delivery, this.#settings, this.#context);
    return this.#sender.send({ ...attempt, message, scope: triggerScope(delivery.trigger, this.#context.clock) });
  }

  #outcomeOf(error: unknown, hasGoneOut: boolean): Outcome {
    if (error instanceof Problem) {
      const detail = error.message;
      return error.code === "snapshots-unusable"
        ? { kind: "transient", detail, trouble: "unreachable" }
        : { kind: "invalid", detail };
    }
    const { route, log } = this.#context;
    log.error({ route, err: error }, "message not sent");
    const detail = "Sending failed in a way that Onceflow did not foresee. See the log.";
    return { kind: hasGoneOut ? "unknown" : "transient", detail };
  }
}

function unconfirmed(why: string): Outcome {
  return { kind: "unknown", detail: `The broker had not confirmed the message when ${why}.` };
}

function unsent(why: string): Outcome {
  return { kind: "transient", detail: `The message had not been sent when ${why}.`, trouble: "unreachable" };
}
