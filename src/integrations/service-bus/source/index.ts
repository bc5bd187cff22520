import type { SourceType } from "../../../core/source.ts";
import { Taker } from "../../shared/brokers/source/taker.ts";
import { loadSdk } from "../client/connection.ts";
import { probeEntity } from "./probe.ts";
import { serviceBusSettings } from "./settings.ts";
import { watchEntity } from "./watch.ts";

export const serviceBus: SourceType<typeof serviceBusSettings> = {
  settings: serviceBusSettings,
  create: (settings, context) => {
    const taker = new Taker(settings, context.clock);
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
