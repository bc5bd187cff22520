import type { SourceType } from "../../../core/source.ts";
import { catchUp } from "../../shared/changes/catch-up.ts";
import { type Following, keepReading } from "../../shared/changes/follow.ts";
import { Tracker } from "../../shared/changes/tracker.ts";
import { subscribed } from "../../shared/subscriptions/subscribed.ts";
import { connect, type ListConnection } from "./connect.ts";
import { listFeed } from "./feed.ts";
import { probeList } from "./probe.ts";
import { type ListSettings, listSettings } from "./settings.ts";

export const sharePointList: SourceType<typeof listSettings> = {
  settings: listSettings,
  create: (settings, context) => ({
    ...subscribed(settings, context, (signal) => {
      const connection = connect(settings, context, signal);
      return { ...connection, follow: (following) => follow(connection, settings, following) };
    }),
    probe: (signal) => probeList(connect(settings, context, signal), settings, context),
  }),
};

/** Finding the list is part of a read, so that a failure of it is shown and tried again as any other. */
function follow({ find }: ListConnection, settings: ListSettings, following: Following): Promise<void> {
  const startedAt = following.clock.now();
  async function read(): Promise<void> {
    const feed = listFeed(await find(), settings.api);
    await catchUp(feed, await Tracker.load(feed, following.watch, settings, startedAt), settings.deletes);
  }
  return keepReading(read, settings.every, following);
}
