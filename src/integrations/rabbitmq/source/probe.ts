import { type ProbeResult, resultOf } from "../../../core/probe.ts";
import type { RabbitMqConnection } from "../client/connection.ts";
import { checkExchange, countMessages, hasQueue, refuseAutoDelete } from "../client/topology.ts";
import type { RabbitMqSourceSettings } from "./settings.ts";

export async function probeQueue(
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
    await resultOf(tryQueue),
    ...(subscribe ? [await resultOf(() => tryExchange(subscribe.exchange))] : []),
    { status: "untried", text: "Whether the user may read the queue shows only when a message is taken." },
  ];
}
