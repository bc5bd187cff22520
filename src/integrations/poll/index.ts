import { RestClient } from "../../clients/rest/client.ts";
import type { SourceType } from "../../core/source.ts";
import { followFeed } from "../shared/changes/follow.ts";
import { Health } from "../shared/health.ts";
import { PollFeed } from "./feed.ts";
import { Listing, SERVICE } from "./listing.ts";
import { probePoll } from "./probe.ts";
import { settings } from "./settings.ts";

export const poll: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const { url, auth, calls, timeout } = settings;
    const { clock } = context;
    const allowance = context.allowances.of(url.origin, calls);
    const connection = { service: SERVICE, origin: url.origin, auth, timeoutMs: timeout, allowance, clock };
    const listingUntil = (signal: AbortSignal) =>
      new Listing(settings, new RestClient({ ...connection, signal }), clock);
    return {
      readsSubjects: true,
      async watch(watch) {
        const feed = new PollFeed(settings, listingUntil(watch.signal), clock);
        await followFeed(feed, settings, { watch, clock, health: await Health.begin(context, watch) });
      },
      probe: (signal) => probePoll(settings, listingUntil(signal), clock),
    };
  },
};
