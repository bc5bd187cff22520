import { join, relative, resolve, sep } from "node:path";
import { z } from "zod";
import { probeFolder } from "../../../clients/disk/probe.ts";
import { folderPath } from "../../../clients/disk/settings.ts";
import { Problem } from "../../../core/problem.ts";
import type { SourceType } from "../../../core/source.ts";
import { Selection, sharing } from "../../shared/files/selection.ts";
import { destinationsOf, fileKeys, leavesOriginals } from "../../shared/files/settings.ts";
import { watchFiles } from "../../shared/files/watch-files.ts";
import { FolderPlace } from "./place.ts";

const settings = z.strictObject({
  type: z.literal("folder").describe("Makes an event of each file in a local folder or on a network share."),
  path: folderPath.describe("The folder."),
  ...fileKeys(folderPath, { every: "10s" }),
});

export const folder: SourceType<typeof settings> = {
  settings,
  create(settings, context) {
    const root = resolve(context.folder, settings.path);
    const within = (path: string) => relative(root, resolve(context.folder, path)).replaceAll(sep, "/");
    const destinations = destinationsOf(settings).map((path) => resolve(context.folder, path));
    const ownFolders = [...destinations, ...context.ownFolders].map(within);
    const selection = new Selection(settings, ownFolders);
    const { covers, isAnothers } = sharing(join(root, sep).replaceAll(sep, "/"), selection, context);
    const place = new FolderPlace(root, context.folder);
    const source = { settings, selection, place, isAnothers, clock: context.clock };
    return {
      covers,
      takesSnapshots: true,
      async open() {
        if (ownFolders.includes("")) throw ownInput(context.name);
      },
      watch: (watch) => watchFiles(source, watch),
      probe: () =>
        Promise.all([
          probeFolder(root, { to: leavesOriginals(settings) ? "read" : "write" }),
          ...Array.from(new Set(destinations), (path) => probeFolder(path, { to: "write", isMade: true })),
        ]),
    };
  },
};

function ownInput(source: string): Problem {
  return new Problem({
    code: "folder-loops",
    problem: `sources.${source}.path is a folder that Onceflow itself puts files in, so it would take them up without end.`,
    mend: "Give moveTo, the data and the snapshots other folders. A subfolder will do.",
  });
}
