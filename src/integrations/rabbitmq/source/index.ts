import type { SourceType } from "../../../core/source.ts";
import { BrokerIntake } from "../../shared/brokers/source/taker.ts";
import { loadClient, RabbitMqConnection } from "../client/connection.ts";
import { QueueConsumer } from "./consumer.ts";
import { probeQueue } from "./probe.ts";
import { settings } from "./settings.ts";

export const rabbitmq: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const connected = <Result>(signal: AbortSignal, use: (connection: RabbitMqConnection) => Promise<Result>) =>
      RabbitMqConnection.using(
        settings,
        { name: `onceflow source ${context.name}`, clock: context.clock, signal },
        use,
      );
    const taker = new BrokerIntake(settings, context.clock);
    return {
      waitsForRoom: true,
      async open() {
        await loadClient();
      },
      // A failed commit ends the turn, and with it the connection. No turn begins until the store is back.
      async watch(watch) {
        await taker.checkStore(watch);
        await connected(watch.signal, (connection) =>
          new QueueConsumer(connection, settings, context, taker).run(watch),
        );
      },
      probe: (signal) => connected(signal, (connection) => probeQueue(connection, settings)),
    };
  },
};
