// The `poll` source, which reads a list from any JSON API at intervals, and makes an event of each item that changed.

import { RestClient } from "../../clients/rest/client.ts";
import type { Clock } from "../../core/clock.ts";
import type { Json } from "../../core/json.ts";
import { type ProbeResult, probeResultOf, untried } from "../../core/probe.ts";
import type { SourceType } from "../../core/source.ts";
import { followFeed } from "../shared/changes/follow.ts";
import { SourceHealth } from "../shared/health.ts";
import { ItemReader, PollFeed } from "./feed.ts";
import { POLLED_API, PolledList } from "./list.ts";
import { type PollSettings, pollSettings } from "./settings.ts";
import { Watermark } from "./watermark.ts";

const pollSource: SourceType<typeof pollSettings> = {
  settings: pollSettings,
  create(settings, context) {
    const { url, auth, calls, timeout } = settings;
    const { clock } = context;
    const rateLimiter = context.rateLimiters.of(url.origin, calls);
    const options = { service: POLLED_API, origin: url.origin, auth, timeoutMs: timeout, rateLimiter, clock };
    const openList = (signal: AbortSignal) => new PolledList(settings, new RestClient({ ...options, signal }), clock);
    return {
      readsSubjects: true,
      async watch(watch) {
        const feed = new PollFeed(settings, openList(watch.signal), clock);
        await followFeed(feed, settings, { watch, clock, health: await SourceHealth.begin(context, watch) });
      },
      probe: (signal) => probeList(settings, openList(signal), clock),
    };
  },
};

export const poll = { sources: { poll: pollSource } };

/** Reads the list's first two pages, and tries the settings on the items of the first. Nothing is stored. */
async function probeList(settings: PollSettings, list: PolledList, clock: Clock): Promise<ProbeResult[]> {
  const url = settings.url.origin + settings.url.path;
  const pages: Json[][] = [];
  const read = await probeResultOf(async () => {
    for await (const rows of list.pages(url)) if (pages.push(rows) === 2) break;
    return `The list can be read. Items on its first page: ${pages[0]?.length}.`;
  });
  if (read.status !== "ok") return [read];

  const [rows = []] = pages;
  if (rows.length === 0) return [read, untried("There is no item to try the expressions on.")];
  const results = [read, await probeItems(rows, settings, clock)];
  const { watermark } = settings;
  if (!watermark) return results;

  const narrowed = await probeResultOf(async () => {
    const first = new Watermark(watermark, {}, clock);
    await first.addPage(rows);
    await list.pages(new Watermark(watermark, first.end(), clock).narrow(url)).next();
    return "The watermark can be read, and the API answers a call that has it.";
  });
  return [...results, narrowed];
}

async function probeItems(rows: Json[], settings: PollSettings, clock: Clock): Promise<ProbeResult> {
  const items = await new ItemReader(settings, clock).read(rows);
  const defects = items.flatMap(({ defect }) => defect ?? []);
  if (defects.length > 0) {
    const status = defects.length === items.length ? "failed" : "warning";
    return { status, text: `${defects.length} of them would be parked. ${defects[0]}` };
  }
  if (settings.version && items.some(({ version }) => version === undefined)) {
    const text = "Some items have no version, so their content is compared. Check the version setting.";
    return { status: "warning", text };
  }
  return { status: "ok", text: "Each of them has a subject." };
}
