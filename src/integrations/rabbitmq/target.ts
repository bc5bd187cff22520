import type { ConfirmChannel, Options } from "amqplib";
import { z } from "zod";
import type { Outcome } from "../../core/job.ts";
import { type ProbeResult, probeResultOf, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { TargetContext, TargetType } from "../../core/target.ts";
import { template } from "../../wdl/settings.ts";
import {
  type BrokerSender,
  BrokerTarget,
  brokerTargetKeys,
  evaluateName,
  type SendAttempt,
} from "../shared/brokers/target.ts";
import {
  checkExchange,
  countMessages,
  LOGIN_REFUSED,
  loadClient,
  RabbitMqConnection,
  type RabbitMqConnectOptions,
  refusalOf,
} from "./client.ts";
import { writeTable } from "./field-table.ts";
import { amqpName, checkConnection, connectionKeys, MAX_NAME_BYTES } from "./settings.ts";

/** RabbitMQ's own headers, which are never forwarded. CC and BCC would let an event choose further queues. */
const RESERVED_HEADER = /^(?:B?CC|x-death|x-(?:first|last)-death-\w+|x-delivery-count)$/;

const BLOCKED: Outcome = {
  kind: "transient",
  detail: "Nothing was sent: RabbitMQ is short of memory or disk, and takes no messages.",
  trouble: "unreachable",
};

const DECLINED = "RabbitMQ declined the message, as it does when a queue is full.";

const settings = z
  .strictObject({
    type: z.literal("rabbitmq").describe("Publishes a message to RabbitMQ, and waits for its confirmation."),
    ...connectionKeys,
    queue: amqpName.optional().describe("The queue to send to. It must exist."),
    exchange: amqpName.optional().describe("The exchange to publish to, in place of a queue. It must exist."),
    routingKey: template.optional().describe("The routing key for the exchange. It may hold expressions."),
    ...brokerTargetKeys("16MB"),
  })
  .superRefine(checkConnection)
  .refine(({ queue, exchange }) => !queue !== !exchange, "A message has one destination. Set either queue or exchange.")
  .refine(({ queue, routingKey }) => !queue || !routingKey, {
    path: ["routingKey"],
    error: "A queue takes no routing key. Remove it, or set exchange in place of queue.",
  })
  .refine(({ properties }) => !Object.keys(properties).some((name) => RESERVED_HEADER.test(name)), {
    path: ["properties"],
    error: "CC, BCC and the headers that count deliveries and deaths are the broker's own. Remove them.",
  });

type RabbitMqTargetSettings = z.output<typeof settings>;

interface Publication {
  /** Empty for the default exchange, whose routing keys are the names of the queues. */
  exchange: string;
  routingKey: string;
  content: Buffer;
  options: Options.Publish;
}

type Confirmation =
  | { kind: "taken" | "unroutable" | "declined" }
  /** `error` is set if the broker closed the channel, and undefined if the connection was lost. */
  | { kind: "closed"; error: Error | undefined };

export const rabbitmqTarget: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new BrokerTarget(new RabbitMqSender(settings, context), settings, context),
};

/** Publishes over one connection, which it opens when a job needs it. */
class RabbitMqSender implements BrokerSender {
  readonly #settings: RabbitMqTargetSettings;
  readonly #connectOptions: RabbitMqConnectOptions;
  readonly #closing = new AbortController();
  #connection: RabbitMqConnection | undefined;
  #connecting: Promise<RabbitMqConnection> | undefined;
  #idle: Publisher[] = [];

  constructor(settings: RabbitMqTargetSettings, { route, clock }: TargetContext) {
    this.#settings = settings;
    this.#connectOptions = { name: `onceflow route ${route}`, clock, signal: this.#closing.signal };
  }

  async open(): Promise<void> {
    await loadClient();
  }

  probe(signal: AbortSignal): Promise<ProbeResult[]> {
    const { queue, exchange } = this.#settings;
    return RabbitMqConnection.using(this.#settings, { ...this.#connectOptions, signal }, async (connection) => [
      await probeResultOf(async () => {
        if (queue) await countMessages(connection, queue);
        if (exchange) await checkExchange(connection, exchange);
        return queue ? `The queue ${queue} exists.` : `The exchange ${exchange} exists.`;
      }),
      untried("Whether the user may publish there shows only when a message is sent."),
    ]);
  }

  async send(attempt: SendAttempt): Promise<Outcome> {
    const publication = publicationOf(attempt, this.#settings);
    const publisher = await this.#takePublisher();
    if (!(publisher instanceof Publisher)) return publisher;
    try {
      attempt.beforeSend();
      return outcomeOfConfirmation(await publisher.publish(publication), this.#settings);
    } finally {
      this.#idle.push(publisher);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#connecting?.catch(() => {});
    await this.#connection?.close();
  }

  /** Gives an idle publisher or a new one. If the broker cannot take messages, gives the attempt's outcome instead. */
  async #takePublisher(): Promise<Publisher | Outcome> {
    try {
      const connection = await this.#connect();
      if (connection.isBlocked) return BLOCKED;
      this.#idle = this.#idle.filter(({ isOpen }) => isOpen);
      return this.#idle.pop() ?? new Publisher(await connection.channel());
    } catch (error) {
      if (error instanceof Problem) return neverSent(error);
      throw error;
    }
  }

  async #connect(): Promise<RabbitMqConnection> {
    if (this.#connection?.isOpen) return this.#connection;
    this.#connecting ??= RabbitMqConnection.open(this.#settings, this.#connectOptions)
      .then((connection) => (this.#connection = connection))
      .finally(() => (this.#connecting = undefined));
    return this.#connecting;
  }
}

/**
 * A channel that carries one message at a time. The broker refuses a message by closing the channel, and returns an
 * unroutable one without saying which it was. On a shared channel, one bad message would leave all the others in doubt.
 */
class Publisher {
  readonly #channel: ConfirmChannel;
  #isOpen = true;
  #error: Error | undefined;
  #wasReturned = false;

  constructor(channel: ConfirmChannel) {
    this.#channel = channel;
    channel.on("return", () => (this.#wasReturned = true));
    channel.on("error", (error) => (this.#error = error));
    // Prepended, since amqplib's own listener fails the unconfirmed message. If `#isOpen` were still true by then, the
    // message would look declined and not in doubt.
    channel.prependListener("close", () => (this.#isOpen = false));
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /**
   * Call this only while the channel is open. Rejects with a problem if the message cannot be encoded, in which case
   * nothing was sent.
   */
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
    // The broker returns a message that reaches no queue, but then confirms it like any other.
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

/** Throws a problem if the message does not fit AMQP. */
function publicationOf({ message, scope }: SendAttempt, settings: RabbitMqTargetSettings): Publication {
  const { body, contentType, messageId, correlationId } = message;
  const { queue = "", exchange = "", routingKey } = settings;
  const properties = Object.entries(message.properties).filter(([name]) => !RESERVED_HEADER.test(name));
  return {
    exchange,
    routingKey: routingKey ? checkLength(evaluateName(routingKey, scope, "routingKey"), "routing key") : queue,
    content: Buffer.from(body.buffer, body.byteOffset, body.length),
    options: {
      messageId: checkLength(messageId, "id"),
      correlationId: checkLength(correlationId, "correlation id"),
      ...(contentType && { contentType: checkLength(contentType, "content type") }),
      headers: writeTable(Object.fromEntries(properties)),
    },
  };
}

function checkLength(text: string, what: string): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_NAME_BYTES) return text;
  throw new Problem({
    code: "field-too-long",
    problem: `The message's ${what} has ${bytes} bytes, and RabbitMQ takes ${MAX_NAME_BYTES}.`,
    mend: "Use a shorter value.",
  });
}

function neverSent({ code, message }: Problem): Outcome {
  return { kind: "transient", detail: message, trouble: code === LOGIN_REFUSED ? "unauthorized" : "unreachable" };
}

function outcomeOfConfirmation(confirmation: Confirmation, { queue, exchange }: RabbitMqTargetSettings): Outcome {
  switch (confirmation.kind) {
    case "taken":
      return { kind: "done", detail: "RabbitMQ confirmed the message." };
    case "declined":
      // An exchange declines a message if any of its queues is full. Its other queues may have it, so that is in doubt.
      return queue
        ? { kind: "transient", detail: DECLINED }
        : { kind: "unknown", detail: `${DECLINED} The exchange's other queues may have it.` };
    case "unroutable": {
      const detail = queue
        ? `RabbitMQ does not have the queue ${queue}. Create it, and reprocess the job.`
        : `The exchange ${exchange} routed the message to no queue. Bind one, and reprocess the job.`;
      return { kind: "permanent", detail };
    }
    case "closed": {
      const refused = refusalOf(confirmation.error, `the exchange ${exchange ?? "amq.default"}`, "write on it");
      if (refused) return { kind: "permanent", detail: refused.message };
      return { kind: "unknown", detail: "The connection was lost before RabbitMQ had confirmed the message." };
    }
  }
}
