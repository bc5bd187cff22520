import type { Channel, ChannelModel, ConfirmChannel } from "amqplib";
import type { Clock } from "../../../core/clock.ts";
import { withPeers } from "../../../core/peers.ts";
import type { Problem } from "../../../core/problem.ts";
import { connectionLost, notConnected, refusalOf } from "./problems.ts";
import type { RabbitMqConnectionSettings } from "./settings.ts";

const HANDSHAKE_MS = 10_000;
/** How long a connection that is to end may take to finish what it is doing. */
const CLOSE_GRACE_MS = 2_000;

export function loadClient(): Promise<typeof import("amqplib")> {
  return withPeers(import("amqplib"), {
    code: "rabbitmq-not-installed",
    problem: "The configuration uses RabbitMQ, and its package is not installed.",
    packages: ["amqplib@2.4.4"],
  });
}

export interface RabbitMqConnectOptions {
  /** What the broker's list of connections shows. */
  name: string;
  clock: Clock;
  /** Ends the wait for the connection, and has no effect on one that is open. */
  signal: AbortSignal;
}

/** One connection to the broker. Once it is lost it stays so, and its owner opens another. */
export class RabbitMqConnection {
  readonly address: string;
  isOpen = true;
  /** Whether the broker has stopped reading, for want of memory or disk. */
  isBlocked = false;
  readonly #model: ChannelModel;
  readonly #socket: AbortController;
  readonly #clock: Clock;
  #cancelCut: (() => void) | undefined;

  private constructor(model: ChannelModel, address: string, socket: AbortController, clock: Clock) {
    this.address = address;
    this.#model = model;
    this.#socket = socket;
    this.#clock = clock;
    model.on("error", ignore);
    model.on("blocked", () => (this.isBlocked = true));
    model.on("unblocked", () => (this.isBlocked = false));
    model.on("close", () => {
      this.isOpen = false;
      socket.abort();
    });
  }

  /** Rejects with a problem. */
  static async open(
    settings: RabbitMqConnectionSettings,
    { name, clock, signal }: RabbitMqConnectOptions,
  ): Promise<RabbitMqConnection> {
    const { url, password = url.password, tls, heartbeat } = settings;
    const address = url.origin;
    const { connect } = await loadClient();
    const socket = new AbortController();
    const giveUp = () => socket.abort();
    const options = { noDelay: true, timeout: HANDSHAKE_MS, clientProperties: { connection_name: name } };
    signal.addEventListener("abort", giveUp);
    try {
      signal.throwIfAborted();
      // amqplib hands these on to the socket, though its types do not list `signal`.
      const ofSocket = { ca: tls?.ca, cert: tls?.certificate, key: tls?.key, signal: socket.signal };
      const model = await connect(
        { ...url, password, heartbeat: Math.round(heartbeat / 1_000) },
        { ...options, ...ofSocket },
      );
      return new RabbitMqConnection(model, address, socket, clock);
    } catch (error) {
      throw notConnected(address, error);
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }

  /** Has a connection for the length of `use`, which has a moment to finish once the signal is aborted. */
  static async using<Result>(
    settings: RabbitMqConnectionSettings,
    dialling: RabbitMqConnectOptions,
    use: (connection: RabbitMqConnection) => Promise<Result>,
  ): Promise<Result> {
    const connection = await RabbitMqConnection.open(settings, dialling);
    const cutSoon = () => connection.#cutSoon();
    dialling.signal.addEventListener("abort", cutSoon);
    try {
      return await use(connection);
    } finally {
      dialling.signal.removeEventListener("abort", cutSoon);
      await connection.close();
    }
  }

  /** Rejects with a problem. */
  async channel(): Promise<ConfirmChannel> {
    const channel = await this.#model.createConfirmChannel().catch(() => Promise.reject(this.lost()));
    return channel.on("error", ignore);
  }

  /** Does one operation on a channel of its own, since a refusal closes the channel. Rejects with a problem. */
  async onOwnChannel<Reply>(
    thing: string,
    permission: string,
    operate: (channel: Channel) => Promise<Reply>,
  ): Promise<Reply> {
    const channel = await this.channel();
    try {
      const reply = await operate(channel);
      await channel.close();
      return reply;
    } catch (error) {
      throw refusalOf(error, thing, permission) ?? this.lost();
    }
  }

  lost(): Problem {
    return connectionLost(this.address);
  }

  /** Does not wait long for a broker that has stopped answering. */
  async close(): Promise<void> {
    this.#cutSoon();
    await this.#model.close().catch(ignore);
    this.#cancelCut?.();
    this.#socket.abort();
  }

  #cutSoon(): void {
    this.#cancelCut ??= this.#clock.after(CLOSE_GRACE_MS, () => this.#socket.abort());
  }
}

/** For an error that is followed by a `close` event, which tells all that matters. */
function ignore(): void {}
