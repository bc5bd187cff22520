import type { ServiceBusReceivedMessage, ServiceBusReceiver } from "@azure/service-bus";
import type { Clock } from "../../../core/clock.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import type { Parameters } from "../../flow/live/parameters.ts";
import { refusal, reply } from "../../flow/live/sent.ts";
import type { Errand } from "../../shared/live/errand.ts";
import { Connection, loadSdk } from "../client/connection.ts";
import { BusFailure } from "../client/failure.ts";
import { entityName, type Namespace } from "../client/settings.ts";
import { attach } from "../target/sender.ts";
import { incoming, outgoing } from "./messages.ts";

const USUAL_BATCH = 20;
const WAIT_MS = 1_000;
/** As in the cloud, a lock is not renewed unless the flow asks. */
const RECEIVING = { maxAutoLockRenewalDurationInMs: 0, skipParsingBodyAsJson: true };

export interface Locked {
  receiver: ServiceBusReceiver;
  message: ServiceBusReceivedMessage;
}

/** One namespace, and the messages that its flows have locked. */
export class Bus {
  readonly #namespace: Namespace;
  readonly #clock: Clock;
  readonly #receivers = new Map<string, ServiceBusReceiver>();
  readonly #locked = new Map<string, Locked>();
  #connection: Promise<Connection> | undefined;

  constructor(namespace: Namespace, clock: Clock) {
    this.#namespace = namespace;
    this.#clock = clock;
  }

  async send(errand: Errand): Promise<Reply> {
    const { parameters, idempotencyKey, signal } = errand;
    const message = outgoing(parameters, idempotencyKey);
    const connection = await this.#connect();
    const sender = connection.client.createSender(entityIn(parameters, "entityName"));
    try {
      const scales = await attach({ connection, sender }, signal);
      if (!scales.tryAddMessage(message)) throw new BusFailure(connection.address, "too-large");
      errand.mayHaveTakenEffect = true;
      await connection.call(signal, (options) => sender.sendMessages(message, options));
      return reply(200);
    } finally {
      // Nothing depends on the farewell.
      sender.close().catch(() => {});
    }
  }

  async receive({ parameters, signal }: Errand): Promise<Reply> {
    const isCounted = parameters.optional("maxMessageCount");
    const count = isCounted
      ? Number(parameters.matching("maxMessageCount", /^[1-9]\d{0,2}$/, "1 to 999"))
      : USUAL_BATCH;
    const connection = await this.#connect();
    const receiver = this.#receiverFor(connection, parameters);
    const messages = await connection.call(signal, (options) =>
      receiver.receiveMessages(count, { ...options, maxWaitTimeInMs: WAIT_MS }),
    );
    for (const [token, { message }] of this.#locked) {
      if (Number(message.lockedUntilUtc) < this.#clock.now()) this.#locked.delete(token);
    }
    for (const message of messages) this.#locked.set(message.lockToken ?? "", { receiver, message });
    return reply(200, messages.map(incoming));
  }

  async settle(errand: Errand, how: (locked: Locked) => Promise<void>): Promise<Reply> {
    const token = errand.parameters.text("lockToken").toLowerCase();
    const connection = await this.#connect();
    const locked = this.#locked.get(token);
    if (!locked) throw new BusFailure(connection.address, "lock-lost", "this process holds no such lock");
    this.#locked.delete(token);
    errand.mayHaveTakenEffect = true;
    await connection.call(errand.signal, () => how(locked));
    return reply(200);
  }

  async close(): Promise<void> {
    await (await this.#connection?.catch(() => undefined))?.close();
  }

  #connect(): Promise<Connection> {
    this.#connection ??= loadSdk().then((sdk) => new Connection(sdk, { namespace: this.#namespace }, this.#clock));
    return this.#connection;
  }

  #receiverFor({ client }: Connection, parameters: Parameters): ServiceBusReceiver {
    const path = parameters.optional("queueName")
      ? entityIn(parameters, "queueName")
      : `${entityIn(parameters, "topicName")}/Subscriptions/${entityIn(parameters, "subscriptionName")}`;
    const kind = parameters.optional("queueType") ?? parameters.optional("subscriptionType");
    const whole = kind?.toLowerCase() === "deadletter" ? `${path}/$DeadLetterQueue` : path;
    const receiver = this.#receivers.get(whole) ?? client.createReceiver(whole, RECEIVING);
    this.#receivers.set(whole, receiver);
    return receiver;
  }
}

function entityIn(parameters: Parameters, name: string): string {
  const { data } = entityName.safeParse(parameters.text(name));
  if (data) return data;
  throw refusal(`The parameter ${name} is not a name in Service Bus.`, "Write the name alone.");
}
