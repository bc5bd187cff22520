import { z } from "zod";
import { Problem } from "../../../core/problem.ts";
import type { SourceType } from "../../../core/source.ts";
import { listFirst, scopeOf } from "../../shared/files/first-listing.ts";
import { Selection, sharing } from "../../shared/files/selection.ts";
import { destinationsOf, fileKeys, leavesOriginals } from "../../shared/files/settings.ts";
import { watchFiles } from "../../shared/files/watch-files.ts";
import { askingStartKey, FirstListing } from "../../shared/first-listing.ts";
import { probeHook } from "../../webhook/probe.ts";
import { Container } from "../client/container.ts";
import { probeListing, probeReading, untriedChange } from "../client/probe.ts";
import { blobFolder, containerKeys } from "../client/settings.ts";
import { noticeHook, noticeSettings } from "./notices.ts";
import { BlobPlace } from "./place.ts";

const settings = z.strictObject({
  type: z.literal("blob").describe("Makes an event of each blob in a container of Azure Blob Storage."),
  ...containerKeys,
  notices: noticeSettings
    .optional()
    .describe("Takes Event Grid's notices at /hooks/<name>, to be quicker than a scan."),
  start: askingStartKey,
  ...fileKeys(blobFolder, { every: "30s" }),
});

export const blob: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const { prefix, notices } = settings;
    const { clock } = context;
    const container = new Container(settings, clock);
    const top = `${container.address}/`;
    const destinations = destinationsOf(settings);
    const ours = context.ownFolders.filter((place) => place.startsWith(top)).map((place) => place.slice(top.length));
    const within = [...destinations, ...ours].filter((folder) => folder.startsWith(prefix));
    const selection = new Selection(
      settings,
      within.map((folder) => folder.slice(prefix.length, -1)),
    );
    const { covers, isAnothers } = sharing(top + prefix, selection, context);
    const source = { settings, selection, clock, isAnothers };
    return {
      covers,
      takesSnapshots: true,
      hook: notices && noticeHook(notices, settings, context),
      async open() {
        if (within.includes(prefix)) throw ownInput(context.name);
        await container.open();
      },
      async watch(watch) {
        const place = new BlobPlace(container, prefix, watch.signal);
        const coverage = { address: top + prefix, scope: scopeOf(settings), start: settings.start };
        const findEarlier = async () => (await watch.lastStatus()) && { at: clock.now(), isOver: true };
        const first = await FirstListing.load(watch, coverage, clock.now(), findEarlier);
        await listFirst(first, place, selection, watch);
        if (first.isWaiting) watch.report(() => ({ caughtUpAt: null, concerns: [] }));
        await first.awaitAnswer(clock);
        await watchFiles({ ...source, place }, watch);
      },
      probe: async (signal) => [
        ...(await Promise.all([probeListing(container, prefix, signal), probeReading(container, prefix, signal)])),
        ...(leavesOriginals(settings) ? [] : [untriedChange("move or delete", "Write and Delete")]),
        ...(notices ? await probeHook(notices.auth, context, signal) : []),
      ],
    };
  },
};

function ownInput(source: string): Problem {
  return new Problem({
    code: "folder-loops",
    problem: `sources.${source} watches a folder that Onceflow itself puts blobs in, so it would take them up without end.`,
    mend: "Give moveTo and the snapshots other folders. A subfolder will do.",
  });
}
