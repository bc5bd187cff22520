import type { Channel, ConsumeMessage } from "amqplib";
import { Doorbell } from "../../../core/doorbell.ts";
import { Problem } from "../../../core/problem.ts";
import type { SourceContext } from "../../../core/source.ts";
import type { Watch } from "../../../core/watch.ts";
import { type BrokerIntake, ROOM_CHECK_MS, type UnsettledMessage } from "../../shared/brokers/source/taker.ts";
import { Health } from "../../shared/health.ts";
import type { RabbitMqConnection } from "../client/connection.ts";
import { refusalOf } from "../client/problems.ts";
import { countMessages, refuseAutoDelete, subscribe } from "../client/topology.ts";
import { unsettledMessageOf } from "./message.ts";
import type { RabbitMqSourceSettings } from "./settings.ts";

/** How often it asks whether it has emptied the queue. */
const COUNT_EVERY_MS = 30_000;
/** How often it asks whether there still is room, while no message comes. */
const IDLE_CHECK_MS = 1_000;

/** Takes a queue's messages over one connection. What it holds when that ends goes back to the queue. */
export class QueueConsumer {
  readonly #connection: RabbitMqConnection;
  readonly #settings: RabbitMqSourceSettings;
  readonly #context: SourceContext;
  readonly #taker: BrokerIntake;
  /** What arrives during one commit shares the next. The broker keeps it within `prefetch`. */
  readonly #arrived: UnsettledMessage[] = [];
  readonly #doorbell = new Doorbell();
  /** Set while it consumes. */
  #consumerTag: string | undefined;
  #failure: Problem | undefined;

  constructor(
    connection: RabbitMqConnection,
    settings: RabbitMqSourceSettings,
    context: SourceContext,
    taker: BrokerIntake,
  ) {
    this.#connection = connection;
    this.#settings = settings;
    this.#context = context;
    this.#taker = taker;
  }

  /** Goes on until the turn is over, or rejects with what has stopped it. */
  async run(watch: Watch): Promise<void> {
    const channel = await this.#open();
    watch.signal.addEventListener("abort", () => this.#doorbell.ring());
    try {
      await this.#takeAll(channel, watch);
    } finally {
      // The connection's own close could overtake the last acknowledgements, and a clean stop would then repeat messages.
      await channel.close().catch(() => {});
    }
  }

  async #takeAll(channel: Channel, watch: Watch): Promise<void> {
    const { clock } = this.#context;
    const regulate = () => this.#consumeIf(watch.hasRoom(), channel);
    await regulate();
    const health = await Health.begin(this.#context, watch);
    let countAt = clock.elapsed();
    while (!watch.signal.aborted) {
      if (this.#failure) throw this.#failure;
      await regulate();
      if (this.#arrived.length > 0) {
        health.noticedAt = clock.now();
        // Each acknowledgement makes the broker send another message, so consuming has to stop before them.
        await this.#taker.storeAndSettle(this.#arrived.splice(0), watch, regulate);
      }
      if (clock.elapsed() >= countAt) {
        if ((await countMessages(this.#connection, this.#settings.queue)) === 0) health.caughtUpAt = clock.now();
        countAt = clock.elapsed() + COUNT_EVERY_MS;
      }
      await this.#doorbell.sleep(clock, this.#consumerTag === undefined ? ROOM_CHECK_MS : IDLE_CHECK_MS);
    }
  }

  async #open(): Promise<Channel> {
    const connection = this.#connection;
    const { queue, subscribe: subscription, prefetch } = this.#settings;
    if (subscription) await subscribe(connection, queue, subscription.exchange, subscription.bindings);
    await refuseAutoDelete(connection, queue);

    const channel = await connection.channel();
    channel.on("error", (error) => this.#fail(this.#explain(error)));
    channel.on("close", () => this.#fail(connection.lost()));
    await channel.prefetch(prefetch).catch((error) => Promise.reject(this.#explain(error)));
    return channel;
  }

  /** What has arrived stays with the channel when consuming stops, and so costs no message a delivery. */
  async #consumeIf(isWanted: boolean, channel: Channel): Promise<void> {
    if (isWanted === (this.#consumerTag !== undefined)) return;
    const { queue } = this.#settings;
    const receive = (message: ConsumeMessage | null) => {
      if (message === null) return this.#fail(cancelled(queue));
      this.#arrived.push(unsettledMessageOf(message, channel));
      this.#doorbell.ring();
    };
    try {
      if (this.#consumerTag !== undefined) await channel.cancel(this.#consumerTag);
      this.#consumerTag = isWanted ? (await channel.consume(queue, receive)).consumerTag : undefined;
    } catch (error) {
      throw this.#explain(error);
    }
  }

  #explain(error: unknown): Problem {
    return refusalOf(error, `the queue ${this.#settings.queue}`, "read on it") ?? this.#connection.lost();
  }

  #fail(problem: Problem): void {
    this.#failure ??= problem;
    this.#doorbell.ring();
  }
}

function cancelled(queue: string): Problem {
  return new Problem({
    code: "rabbitmq-cancelled",
    problem: `RabbitMQ has stopped delivering from the queue ${queue}, as it does when a queue is deleted.`,
    mend: "Onceflow tries again by itself.",
  });
}
