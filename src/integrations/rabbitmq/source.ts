import type { Channel, ConsumeMessage } from "amqplib";
import { z } from "zod";
import { WakeSignal } from "../../core/clock.ts";
import { type ProbeResult, probeResultOf, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import { oneOrMore } from "../../core/settings.ts";
import type { SourceContext, SourceType } from "../../core/source.ts";
import type { Watch } from "../../core/watch.ts";
import {
  BrokerIntake,
  brokerSourceKeys,
  type ReceivedMessage,
  ROOM_CHECK_MS,
  type UnsettledMessage,
} from "../shared/brokers/source.ts";
import { SourceHealth } from "../shared/health.ts";
import {
  checkExchange,
  countMessages,
  hasQueue,
  loadClient,
  RabbitMqConnection,
  refusalOf,
  refuseAutoDelete,
  subscribe,
} from "./client.ts";
import { readTable, readTime } from "./field-table.ts";
import { amqpName, checkConnection, connectionKeys, shortText } from "./settings.ts";

/** How often the consumer asks the broker whether the queue is empty, to report that it has caught up. */
const COUNT_EVERY_MS = 30_000;
/** How often an idle consumer checks that Onceflow still has room for events. */
const IDLE_CHECK_MS = 1_000;
/**
 * The content encodings that mean compression. Any other is ignored, since many senders give a character set as one.
 */
const COMPRESSED = /gzip|deflate|compress|bzip|zstd|^br$/i;
const COMPRESSED_DEFECT = "The message is compressed, which is not supported. Have its sender leave it as it is.";

const settings = z
  .strictObject({
    type: z.literal("rabbitmq").describe("Takes the messages of a RabbitMQ queue."),
    ...connectionKeys,
    queue: amqpName.describe("The queue. It must exist, unless subscribe is set."),
    subscribe: z
      .strictObject({
        exchange: amqpName.describe("The exchange. It must exist."),
        bindings: oneOrMore(shortText).prefault("#").describe("The binding keys, such as invoice.*."),
      })
      .optional()
      .describe("Binds the queue to an exchange, and creates the queue if there is none."),
    prefetch: z.int().min(1).max(5_000).default(100).describe("The most messages held while they wait for a commit."),
    ...brokerSourceKeys,
  })
  .superRefine(checkConnection);

type RabbitMqSourceSettings = z.output<typeof settings>;

export const rabbitmqSource: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const withConnection = <Result>(signal: AbortSignal, use: (connection: RabbitMqConnection) => Promise<Result>) =>
      RabbitMqConnection.using(
        settings,
        { name: `onceflow source ${context.name}`, clock: context.clock, signal },
        use,
      );
    const intake = new BrokerIntake(settings, context.clock);
    return {
      waitsForRoom: true,
      async open() {
        await loadClient();
      },
      // A failed commit ends the turn and closes the connection. The next turn connects only once the store works.
      async watch(watch) {
        await intake.checkStore(watch);
        await withConnection(watch.signal, (connection) =>
          new QueueConsumer(connection, settings, context, intake).run(watch),
        );
      },
      probe: (signal) => withConnection(signal, (connection) => probeQueue(connection, settings)),
    };
  },
};

/** Consumes a queue over one connection. When the connection ends, the broker requeues every unacknowledged message. */
class QueueConsumer {
  readonly #connection: RabbitMqConnection;
  readonly #settings: RabbitMqSourceSettings;
  readonly #context: SourceContext;
  readonly #intake: BrokerIntake;
  /** Messages that arrive during one commit wait here for the next. The broker sends no more than `prefetch`. */
  readonly #arrived: UnsettledMessage[] = [];
  readonly #wakeSignal = new WakeSignal();
  /** Set while the broker is delivering to this consumer. */
  #consumerTag: string | undefined;
  #failure: Problem | undefined;

  constructor(
    connection: RabbitMqConnection,
    settings: RabbitMqSourceSettings,
    context: SourceContext,
    intake: BrokerIntake,
  ) {
    this.#connection = connection;
    this.#settings = settings;
    this.#context = context;
    this.#intake = intake;
  }

  /** Consumes until the watch turn ends. Rejects if the connection or a commit fails. */
  async run(watch: Watch): Promise<void> {
    const channel = await this.#open();
    watch.signal.addEventListener("abort", () => this.#wakeSignal.wake());
    try {
      await this.#consumeUntilTurnEnds(channel, watch);
    } finally {
      // The channel is closed first, as closing the connection could overtake the last acknowledgements and have those
      // messages redelivered.
      await channel.close().catch(() => {});
    }
  }

  async #consumeUntilTurnEnds(channel: Channel, watch: Watch): Promise<void> {
    const { clock } = this.#context;
    const consumeIfRoom = () => this.#consumeIf(watch.hasRoom(), channel);
    await consumeIfRoom();
    const health = await SourceHealth.begin(this.#context, watch);
    let nextCountAt = clock.elapsed();
    while (!watch.signal.aborted) {
      if (this.#failure) throw this.#failure;
      await consumeIfRoom();
      if (this.#arrived.length > 0) {
        health.noticedAt = clock.now();
        // Each acknowledgement makes the broker send another message. So `consumeIfRoom` runs between the commit and
        // the acknowledgements, and stops consuming if Onceflow has no room for more events.
        await this.#intake.storeAndSettle(this.#arrived.splice(0), watch, consumeIfRoom);
      }
      if (clock.elapsed() >= nextCountAt) {
        if ((await countMessages(this.#connection, this.#settings.queue)) === 0) health.caughtUpAt = clock.now();
        nextCountAt = clock.elapsed() + COUNT_EVERY_MS;
      }
      await this.#wakeSignal.sleep(clock, this.#consumerTag === undefined ? ROOM_CHECK_MS : IDLE_CHECK_MS);
    }
  }

  async #open(): Promise<Channel> {
    const connection = this.#connection;
    const { queue, subscribe: subscription, prefetch } = this.#settings;
    if (subscription) await subscribe(connection, queue, subscription.exchange, subscription.bindings);
    await refuseAutoDelete(connection, queue);

    const channel = await connection.channel();
    channel.on("error", (error) => this.#fail(this.#problemOf(error)));
    channel.on("close", () => this.#fail(connection.lost()));
    await channel.prefetch(prefetch).catch((error) => Promise.reject(this.#problemOf(error)));
    return channel;
  }

  /**
   * Starts or stops consuming. Stopping does not requeue the messages that have arrived, so the broker counts no extra
   * delivery for them.
   */
  async #consumeIf(isWanted: boolean, channel: Channel): Promise<void> {
    if (isWanted === (this.#consumerTag !== undefined)) return;
    const { queue } = this.#settings;
    const receive = (message: ConsumeMessage | null) => {
      if (message === null) return this.#fail(cancelled(queue));
      this.#arrived.push(unsettledMessageOf(message, channel));
      this.#wakeSignal.wake();
    };
    try {
      if (this.#consumerTag !== undefined) await channel.cancel(this.#consumerTag);
      this.#consumerTag = isWanted ? (await channel.consume(queue, receive)).consumerTag : undefined;
    } catch (error) {
      throw this.#problemOf(error);
    }
  }

  #problemOf(error: unknown): Problem {
    return refusalOf(error, `the queue ${this.#settings.queue}`, "read on it") ?? this.#connection.lost();
  }

  #fail(problem: Problem): void {
    this.#failure ??= problem;
    this.#wakeSignal.wake();
  }
}

function cancelled(queue: string): Problem {
  return new Problem({
    code: "rabbitmq-cancelled",
    problem: `RabbitMQ has stopped delivering from the queue ${queue}, as it does when a queue is deleted.`,
    mend: "Onceflow tries again by itself.",
  });
}

/**
 * `moveToDeadLetters` is left out: a queue without a dead-letter exchange would drop the message, and a client cannot
 * tell whether a queue has one.
 */
function unsettledMessageOf(delivered: ConsumeMessage, channel: Channel): UnsettledMessage {
  return {
    message: messageOf(delivered),
    complete: () => unlessClosed(() => channel.ack(delivered)),
  };
}

function messageOf({ content, fields, properties }: ConsumeMessage): ReceivedMessage {
  const { contentType, contentEncoding, messageId, correlationId, type, timestamp, userId } = properties;
  const table = readTable(properties.headers ?? {});
  return {
    body: content,
    contentType,
    messageId,
    correlationId,
    isRedelivered: fields.redelivered,
    properties: table.fields,
    system: {
      exchange: fields.exchange,
      "routing-key": fields.routingKey,
      "reply-to": properties.replyTo,
      "app-id": properties.appId,
      "content-encoding": contentEncoding,
      priority: properties.priority?.toString(),
      omitted: table.omitted.join(", ") || undefined,
    },
    fields: { type: type || undefined, actor: userId, occurredAt: timestamp ? readTime(timestamp) : undefined },
    defect: COMPRESSED.test(contentEncoding ?? "") ? COMPRESSED_DEFECT : undefined,
  };
}

/** Ignores the error of a closed channel. The broker has requeued its messages, and will deliver them again. */
function unlessClosed(settle: () => void): void {
  try {
    settle();
  } catch (error) {
    if (!(error instanceof Error && error.name === "IllegalOperationError")) throw error;
  }
}

async function probeQueue(
  connection: RabbitMqConnection,
  { queue, subscribe }: RabbitMqSourceSettings,
): Promise<ProbeResult[]> {
  const tryQueue = async () => {
    if (subscribe && !(await hasQueue(connection, queue))) return `The queue ${queue} will be created at the start.`;
    await refuseAutoDelete(connection, queue);
    return `The queue ${queue} exists. Messages waiting: ${await countMessages(connection, queue)}.`;
  };
  const tryExchange = async (exchange: string) => {
    await checkExchange(connection, exchange);
    return `The exchange ${exchange} exists.`;
  };
  return [
    await probeResultOf(tryQueue),
    ...(subscribe ? [await probeResultOf(() => tryExchange(subscribe.exchange))] : []),
    untried("Whether the user may read the queue shows only when a message is taken."),
  ];
}
