// A connection to RabbitMQ, and the operations on its queues and exchanges. Each rejects with a problem. The broker's
// error text is never passed on: it can quote a routing key, which may be part of a payload.
import type { Channel, ChannelModel, ConfirmChannel } from "amqplib";
import type { Clock } from "../../core/clock.ts";
import { importOptional } from "../../core/package.ts";
import { Problem } from "../../core/problem.ts";
import { codeOf } from "../../core/system-error.ts";
import type { RabbitMqConnectionSettings } from "./settings.ts";

const HANDSHAKE_MS = 10_000;
/** How long a closing connection may take to finish its work, before its socket is destroyed. */
const CLOSE_GRACE_MS = 2_000;
const ANY_PERMISSION = "a permission on it";
/** The codes with which the broker closes a channel. */
const ACCESS_REFUSED = "403";
const NOT_FOUND = "404";

export const LOGIN_REFUSED = "rabbitmq-login-refused";

export interface RabbitMqConnectOptions {
  /** The name that the broker shows in its list of connections. */
  name: string;
  clock: Clock;
  /** Ends the wait for the connection, and has no effect on one that is open. */
  signal: AbortSignal;
}

/** One connection to the broker. It never reconnects: once it is lost, its owner opens another. */
export class RabbitMqConnection {
  readonly address: string;
  isOpen = true;
  /** Whether the broker has stopped accepting messages, because it is short of memory or disk. */
  isBlocked = false;
  readonly #model: ChannelModel;
  readonly #socket: AbortController;
  readonly #clock: Clock;
  #cancelAbortTimer: (() => void) | undefined;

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
      // amqplib passes these options on to the socket, although its types do not list `signal`.
      const socketOptions = { ca: tls?.ca, cert: tls?.certificate, key: tls?.key, signal: socket.signal };
      const model = await connect(
        { ...url, password, heartbeat: Math.round(heartbeat / 1_000) },
        { ...options, ...socketOptions },
      );
      return new RabbitMqConnection(model, address, socket, clock);
    } catch (error) {
      throw notConnected(address, error);
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }

  /** Runs `use` on a new connection, and closes that. Once the signal is aborted, `use` has `CLOSE_GRACE_MS` to end. */
  static async using<Result>(
    settings: RabbitMqConnectionSettings,
    options: RabbitMqConnectOptions,
    use: (connection: RabbitMqConnection) => Promise<Result>,
  ): Promise<Result> {
    const connection = await RabbitMqConnection.open(settings, options);
    const abortSoon = () => connection.#abortSoon();
    options.signal.addEventListener("abort", abortSoon);
    try {
      return await use(connection);
    } finally {
      options.signal.removeEventListener("abort", abortSoon);
      await connection.close();
    }
  }

  async channel(): Promise<ConfirmChannel> {
    const channel = await this.#model.createConfirmChannel().catch(() => Promise.reject(this.lost()));
    return channel.on("error", ignore);
  }

  /**
   * Runs one operation on a new channel, since the broker closes a channel when it refuses an operation. `resource`
   * ("the queue orders") and `permission` ("read on it") are words for the message about a refusal.
   */
  async onOwnChannel<Reply>(
    resource: string,
    permission: string,
    operate: (channel: Channel) => Promise<Reply>,
  ): Promise<Reply> {
    const channel = await this.channel();
    try {
      const reply = await operate(channel);
      await channel.close();
      return reply;
    } catch (error) {
      throw refusalOf(error, resource, permission) ?? this.lost();
    }
  }

  lost(): Problem {
    return connectionLost(this.address);
  }

  /** Destroys the socket if the broker has not confirmed the close within `CLOSE_GRACE_MS`. */
  async close(): Promise<void> {
    this.#abortSoon();
    await this.#model.close().catch(ignore);
    this.#cancelAbortTimer?.();
    this.#socket.abort();
  }

  #abortSoon(): void {
    this.#cancelAbortTimer ??= this.#clock.after(CLOSE_GRACE_MS, () => this.#socket.abort());
  }
}

export function loadClient(): Promise<typeof import("amqplib")> {
  return importOptional(import("amqplib"), {
    code: "rabbitmq-not-installed",
    problem: "The configuration uses RabbitMQ, and its package is not installed.",
    packages: ["amqplib@2.4.4"],
  });
}

/** For errors that need no handling, because a `close` event follows them. */
function ignore(): void {}

/** How many messages wait in the queue, not counting those that a consumer has received. */
export async function countMessages(connection: RabbitMqConnection, queue: string): Promise<number> {
  const reply = await connection.onOwnChannel(`the queue ${queue}`, ANY_PERMISSION, (channel) =>
    channel.checkQueue(queue),
  );
  return reply.messageCount;
}

export async function hasQueue(connection: RabbitMqConnection, queue: string): Promise<boolean> {
  try {
    await countMessages(connection, queue);
    return true;
  } catch (error) {
    if (error instanceof Problem && error.code === "rabbitmq-not-found") return false;
    throw error;
  }
}

/**
 * Rejects if the queue is auto-delete, since the broker would delete it with its messages whenever consuming stops. A
 * client cannot read a queue's flags. It can only declare the queue again, and the broker's refusal then names the
 * first flag that differs. For a user who may not declare the queue, the check always passes.
 */
export async function refuseAutoDelete(connection: RabbitMqConnection, queue: string): Promise<void> {
  // Rejects if the queue is missing, which the declarations below would otherwise create.
  await countMessages(connection, queue);
  const first = await differingFlag(connection, queue, true);
  if ((first === "durable" ? await differingFlag(connection, queue, false) : first) !== "auto_delete") return;
  throw new Problem({
    code: "rabbitmq-auto-delete",
    problem: `The queue ${queue} is auto-delete, so RabbitMQ would drop its messages whenever Onceflow stops reading it.`,
    mend: "Give the source a queue that is not. This one is left as it is.",
  });
}

async function differingFlag(
  connection: RabbitMqConnection,
  queue: string,
  durable: boolean,
): Promise<string | undefined> {
  const channel = await connection.channel();
  try {
    await channel.assertQueue(queue, { durable, autoDelete: false });
    await channel.close();
    return undefined;
  } catch (error) {
    return /inequivalent arg '(\w+)'/.exec(String(error))?.[1];
  }
}

export async function checkExchange(connection: RabbitMqConnection, exchange: string): Promise<void> {
  await connection.onOwnChannel(`the exchange ${exchange}`, ANY_PERMISSION, (channel) =>
    channel.checkExchange(exchange),
  );
}

/**
 * Binds the queue to an exchange, and creates the queue if it is missing. An existing queue is not declared again,
 * since that fails unless every argument is the same.
 */
export async function subscribe(
  connection: RabbitMqConnection,
  queue: string,
  exchange: string,
  keys: string[],
): Promise<void> {
  await checkExchange(connection, exchange);
  if (!(await hasQueue(connection, queue))) {
    await connection.onOwnChannel(`the queue ${queue}`, "configure on it, or create it", (channel) =>
      channel.assertQueue(queue, { durable: true }),
    );
  }
  await connection.onOwnChannel(
    `the exchange ${exchange}`,
    `read on it, and write on the queue ${queue}`,
    async (channel) => {
      for (const key of keys) await channel.bindQueue(queue, exchange, key);
    },
  );
}

/** amqplib gives handshake failures no code, so they are told apart by their text. */
function notConnected(address: string, error: unknown): Problem {
  const text = error instanceof Error ? error.message : "";
  const code = codeOf(error);
  if (text.includes("ACCESS-REFUSED")) {
    const problem = `RabbitMQ at ${address} refused the user or the password.`;
    return new Problem({ code: LOGIN_REFUSED, problem, mend: "Check both. The user guest works on loopback only." });
  }
  if (text.startsWith("Expected ConnectionOpenOk")) {
    const problem = `RabbitMQ at ${address} refused the virtual host.`;
    const mend = "Check the URL's path, that the user has permissions there, and the limits on connections.";
    return new Problem({ code: LOGIN_REFUSED, problem, mend });
  }
  return new Problem({
    code: "rabbitmq-unreachable",
    problem: `No connection could be made to RabbitMQ at ${address} (${code ?? "no AMQP handshake"}).`,
    mend: /CERT|SIGNATURE|SSL|TLS/.test(code ?? "")
      ? "Check that the port is one for TLS, and that tls has the certificates it needs."
      : "Check that the broker runs, and the URL's scheme, host and port.",
  });
}

function connectionLost(address: string): Problem {
  return new Problem({
    code: "rabbitmq-connection-lost",
    problem: `The connection to RabbitMQ at ${address} was lost.`,
    mend: "Onceflow connects again by itself.",
  });
}

/**
 * The problem for an operation that the broker refused, or undefined for any other error. `resource` is a phrase such
 * as "the queue orders", and `permission` is what the operation requires.
 */
export function refusalOf(error: unknown, resource: string, permission: string): Problem | undefined {
  const code = codeOf(error);
  if (code === NOT_FOUND) {
    const mend = "Create it, or check its name and the URL's virtual host.";
    return new Problem({ code: "rabbitmq-not-found", problem: `RabbitMQ does not have ${resource}.`, mend });
  }
  if (code === ACCESS_REFUSED) {
    const mend = `Give the user ${permission}.`;
    return new Problem({ code: "rabbitmq-forbidden", problem: `RabbitMQ refused the use of ${resource}.`, mend });
  }
  if (code !== "405" && code !== "406") return undefined;
  return new Problem({
    code: "rabbitmq-refused",
    problem: `RabbitMQ refused an operation on ${resource}, with the code ${code}.`,
    mend: "The broker's log gives its reason, such as a message above max_message_size or an exclusive queue.",
  });
}
