import type { SourceType } from "../../../core/source.ts";
import { Taker } from "../../shared/brokers/source/taker.ts";
import { Connection, loadClient } from "../client/connection.ts";
import { Consumer } from "./consumer.ts";
import { probe } from "./probe.ts";
import { settings } from "./settings.ts";

export const rabbitmq: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const connected = <Result>(signal: AbortSignal, use: (connection: Connection) => Promise<Result>) =>
      Connection.during(settings, { name: `onceflow source ${context.name}`, clock: context.clock, signal }, use);
    const taker = new Taker(settings, context.clock);
    return {
      waitsForRoom: true,
      async open() {
        await loadClient();
      },
      // A failed commit ends the turn, and with it the connection. No turn begins until the store is back.
      async watch(watch) {
        await taker.tryStore(watch);
        await connected(watch.signal, (connection) => new Consumer(connection, settings, context, taker).run(watch));
      },
      probe: (signal) => connected(signal, (connection) => probe(connection, settings)),
    };
  },
};
