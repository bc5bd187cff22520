import type { SourceType } from "../../../core/source.ts";
import { followFeed } from "../../shared/changes/follow.ts";
import { Health } from "../../shared/health.ts";
import { DataverseClient } from "../client/client.ts";
import { tableFeed } from "./feed.ts";
import { tryTracking } from "./probe.ts";
import { dataverseSettings } from "./settings.ts";

export const dataverse: SourceType<typeof dataverseSettings> = {
  settings: dataverseSettings,
  create(settings, context) {
    const connect = (signal: AbortSignal) => new DataverseClient(settings, { ...context, signal });
    return {
      async watch(watch) {
        const health = await Health.begin(context, watch);
        const feed = tableFeed(connect(watch.signal), settings.url, settings);
        await followFeed(feed, settings, { watch, health, clock: context.clock });
      },
      probe: async (signal) => [await tryTracking(connect(signal), settings)],
    };
  },
};
