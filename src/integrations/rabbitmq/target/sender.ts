import type { Outcome } from "../../../core/job.ts";
import { type ProbeResult, resultOf } from "../../../core/probe.ts";
import { Problem } from "../../../core/problem.ts";
import type { TargetContext } from "../../../core/target.ts";
import type { BrokerSender, SendAttempt } from "../../shared/brokers/target/target.ts";
import { loadClient, RabbitMqConnection, type RabbitMqConnectOptions } from "../client/connection.ts";
import { Publisher } from "../client/publisher.ts";
import { checkExchange, countMessages } from "../client/topology.ts";
import { BLOCKED, neverSent, outcomeOfConfirmation } from "./classify.ts";
import { publicationOf } from "./publication.ts";
import type { RabbitMqTargetSettings } from "./settings.ts";

/** Publishes over one connection, which it opens when a job needs it. */
export class RabbitMqSender implements BrokerSender {
  readonly #settings: RabbitMqTargetSettings;
  readonly #dialling: RabbitMqConnectOptions;
  readonly #closing = new AbortController();
  #connection: RabbitMqConnection | undefined;
  #connecting: Promise<RabbitMqConnection> | undefined;
  #idle: Publisher[] = [];

  constructor(settings: RabbitMqTargetSettings, { route, clock }: TargetContext) {
    this.#settings = settings;
    this.#dialling = { name: `onceflow route ${route}`, clock, signal: this.#closing.signal };
  }

  async open(): Promise<void> {
    await loadClient();
  }

  probe(signal: AbortSignal): Promise<ProbeResult[]> {
    const { queue, exchange } = this.#settings;
    return RabbitMqConnection.using(this.#settings, { ...this.#dialling, signal }, async (connection) => [
      await resultOf(async () => {
        if (queue) await countMessages(connection, queue);
        if (exchange) await checkExchange(connection, exchange);
        return queue ? `The queue ${queue} exists.` : `The exchange ${exchange} exists.`;
      }),
      { status: "untried", text: "Whether the user may publish there shows only when a message is sent." },
    ]);
  }

  async send(sending: SendAttempt): Promise<Outcome> {
    const publication = publicationOf(sending, this.#settings);
    const publisher = await this.#takePublisher();
    if (!(publisher instanceof Publisher)) return publisher;
    try {
      sending.beforeSend();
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

  /** Or the outcome that says why there is none. */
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
    this.#connecting ??= RabbitMqConnection.open(this.#settings, this.#dialling)
      .then((connection) => (this.#connection = connection))
      .finally(() => (this.#connecting = undefined));
    return this.#connecting;
  }
}
