import type { ConfirmChannel, Options } from "amqplib";
import { Problem } from "../../../core/problem.ts";

export interface Publication {
  /** Empty for the default exchange, whose routing keys are the names of the queues. */
  exchange: string;
  routingKey: string;
  content: Buffer;
  options: Options.Publish;
}

export type Confirmation =
  | { kind: "taken" | "unroutable" | "declined" }
  /** With the broker's `error` if it closed the channel, and without one if the connection was lost. */
  | { kind: "closed"; error: Error | undefined };

/**
 * A channel that carries one message at a time. The broker refuses a message by closing its channel, and returns one
 * without saying which it was, so on a shared channel one bad message would leave all the others in doubt.
 */
export class Publisher {
  readonly #channel: ConfirmChannel;
  #isOpen = true;
  #error: Error | undefined;
  #wasReturned = false;

  constructor(channel: ConfirmChannel) {
    this.#channel = channel;
    channel.on("return", () => (this.#wasReturned = true));
    channel.on("error", (error) => (this.#error = error));
    // Ahead of the client's own listener, which fails the unconfirmed message just as the broker's refusal would.
    channel.prependListener("close", () => (this.#isOpen = false));
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Call it only while it is open. It rejects with a problem if the message cannot be written, and then none left. */
  publish({ exchange, routingKey, content, options }: Publication): Promise<Confirmation> {
    return new Promise((resolve, reject) => {
      this.#wasReturned = false;
      const answered = (failure: unknown) => resolve(this.#confirmation(Boolean(failure)));
      try {
        this.#channel.publish(
          exchange,
          routingKey,
          content,
          { ...options, persistent: true, mandatory: true },
          answered,
        );
      } catch (error) {
        reject(error instanceof RangeError ? propertiesTooLarge() : error);
      }
    });
  }

  #confirmation(hasFailed: boolean): Confirmation {
    // A message that reaches no queue is returned, and then confirmed all the same.
    if (!hasFailed) return { kind: this.#wasReturned ? "unroutable" : "taken" };
    return this.#isOpen ? { kind: "declined" } : { kind: "closed", error: this.#error };
  }
}

function propertiesTooLarge(): Problem {
  return new Problem({
    code: "properties-too-large",
    problem: "The message's properties come to more than 64KB, or one has a name of more than 255 bytes.",
    mend: "Put large values in the body, or set forwardProperties: false.",
  });
}
