import type { SourceType } from "../../../core/source.ts";
import { BrokerIntake } from "../../shared/brokers/source/taker.ts";
import { loadSdk } from "../client/connection.ts";
import { probeEntity } from "./probe.ts";
import { settings } from "./settings.ts";
import { watchEntity } from "./watch.ts";

export const serviceBus: SourceType<typeof settings> = {
  settings: settings,
  create: (settings, context) => {
    const taker = new BrokerIntake(settings, context.clock);
    return {
      waitsForRoom: true,
      async open() {
        await loadSdk();
      },
      watch: (watch) => watchEntity(settings, context, watch, taker),
      probe: (signal) => probeEntity(settings, context.clock, signal),
    };
  },
};
