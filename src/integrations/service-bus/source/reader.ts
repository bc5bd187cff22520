import type { ServiceBusReceivedMessage, ServiceBusReceiver } from "@azure/service-bus";
import { sleep } from "../../../core/clock.ts";
import { Doorbell } from "../../../core/doorbell.ts";
import type { SourceContext } from "../../../core/source.ts";
import type { Watch } from "../../../core/watch.ts";
import type { BrokerIntake } from "../../shared/brokers/source/taker.ts";
import type { Connection } from "../client/connection.ts";
import { BusFailure, failureOf } from "../client/failure.ts";
import { deadLetterOf, messageOf } from "./message.ts";
import type { BusSourceSettings } from "./settings.ts";

/** Gives whether it found all that there was. Rejects with a `BusFailure`, or with what has ended the turn. */
export type ReadBatch = () => Promise<boolean>;

const RECEIVER_OPTIONS = {
  skipParsingBodyAsJson: true,
  skipConvertingDate: true,
  // Each lock that runs out counts as a delivery, so locks are kept for as long as the store asks for patience.
  maxAutoLockRenewalDurationInMs: 7 * 86_400_000,
};
/** The SDK gathers a batch for a second, and needs another to end the read in good order. */
const BATCH_WAIT_MS = 2_000;
const IDLE_WAIT_MS = 20_000;
/** The SDK notices a settlement that was cut off only after a minute, and no read need wait for that. */
const SETTLE_WAIT_MS = 2_000;
const NO_SESSION_PAUSE_MS = 1_000;

/** The ways to read one entity. Each asks for no more messages until the last have been stored. */
export class EntityReader {
  readonly #connection: Connection;
  readonly #settings: BusSourceSettings;
  readonly #context: SourceContext;
  readonly #watch: Watch;
  readonly #taker: BrokerIntake;

  constructor(
    connection: Connection,
    settings: BusSourceSettings,
    context: SourceContext,
    watch: Watch,
    taker: BrokerIntake,
  ) {
    this.#connection = connection;
    this.#settings = settings;
    this.#context = context;
    this.#watch = watch;
    this.#taker = taker;
  }

  messages(): ReadBatch {
    const { client, path } = this.#connection;
    return this.#reading(client.createReceiver(path, RECEIVER_OPTIONS), false);
  }

  deadLetters(): ReadBatch {
    const { client, path } = this.#connection;
    return this.#reading(client.createReceiver(path, { ...RECEIVER_OPTIONS, subQueueType: "deadLetter" }), true);
  }

  /** A session is let go after one batch, so that a busy one keeps no other waiting. */
  sessions(): ReadBatch {
    const { client, path } = this.#connection;
    const { signal } = this.#watch;
    const onlooker = client.createReceiver(path);
    return async () => {
      const receiver = await this.#connection
        .call(signal, (options) => client.acceptNextSession(path, { ...RECEIVER_OPTIONS, ...options }))
        .catch(ignoreNoFreeSession);
      if (!receiver) {
        // A broker that cannot be reached gives the same timeout.
        await this.#connection.call(signal, (options) => onlooker.peekMessages(1, options));
        await sleep(this.#context.clock, NO_SESSION_PAUSE_MS, signal);
        return true;
      }
      try {
        await this.#take(receiver, await this.#receive(receiver, this.#settings.prefetch, BATCH_WAIT_MS), false);
        return false;
      } finally {
        await this.#connection.call(signal, () => receiver.close());
      }
    };
  }

  #reading(receiver: ServiceBusReceiver, isDead: boolean): ReadBatch {
    const { prefetch } = this.#settings;
    let isIdle = false;
    return async () => {
      // Asking for one spares a lone message the wait for a batch.
      const [most, waitMs] = isIdle ? [1, IDLE_WAIT_MS] : [prefetch, BATCH_WAIT_MS];
      isIdle = false;
      const messages = await this.#receive(receiver, most, waitMs);
      await this.#take(receiver, messages, isDead);
      isIdle = messages.length === 0;
      return messages.length < most;
    };
  }

  #receive(receiver: ServiceBusReceiver, most: number, maxWaitTimeInMs: number) {
    return this.#connection.call(this.#watch.signal, (options) =>
      receiver.receiveMessages(most, { ...options, maxWaitTimeInMs }),
    );
  }

  #take(receiver: ServiceBusReceiver, messages: ServiceBusReceivedMessage[], isDead: boolean): Promise<void> {
    const held = messages.map((received) => ({
      message: isDead ? deadLetterOf(received) : messageOf(received),
      complete: () => this.#settled(receiver.completeMessage(received)),
      refuse: (deadLetterErrorDescription: string) =>
        this.#settled(
          receiver.deadLetterMessage(received, { deadLetterReason: "TooLargeForOnceflow", deadLetterErrorDescription }),
        ),
    }));
    return this.#taker.storeAndSettle(held, this.#watch);
  }

  async #settled(settling: Promise<void>): Promise<void> {
    const { name: source, log, clock } = this.#context;
    const ended = new Doorbell();
    void settling
      .catch((error) => {
        const detail = failureOf(this.#connection.address, error).message;
        log.warn({ source, detail }, "message stored but not settled");
      })
      .then(() => ended.ring());
    await ended.sleep(clock, SETTLE_WAIT_MS);
  }
}

function ignoreNoFreeSession(error: unknown): undefined {
  if (!(error instanceof BusFailure && (error.fault === "silent" || error.fault === "lock-lost"))) throw error;
}
