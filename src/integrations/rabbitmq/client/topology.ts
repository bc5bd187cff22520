// Questions about queues and exchanges, and the little that Onceflow sets up. Each rejects with a problem.
import { Problem } from "../../../core/problem.ts";
import type { RabbitMqConnection } from "./connection.ts";

const ANY_PERMISSION = "a permission on it";

/** Those that no consumer holds. */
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
 * The broker deletes such a queue, with its messages, whenever consuming stops. It tells of a queue's flags only by
 * refusing a declaration that differs, and names the first one that does. A user who may not declare learns nothing.
 */
export async function refuseAutoDelete(connection: RabbitMqConnection, queue: string): Promise<void> {
  // Declaring a queue that is missing would make it.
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

/** A queue that exists is left as it is: to declare it again would fail unless every argument were the same. */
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
