import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { z } from "zod";
import { suggest } from "../../core/spelling.ts";

interface CheckedSettings {
  publicUrl?: string | undefined;
  sources: Record<
    string,
    { type: string; reply?: { route: string } | undefined; splitOn?: unknown; split?: unknown; readTwice?: boolean }
  >;
  routes: Record<string, { source: string[]; fetch?: unknown; lookup?: unknown; target: TargetSettings }>;
}

interface TargetSettings {
  type: string;
  callback?: boolean;
  file?: { as: string; linkAbove?: number | undefined } | undefined;
  path?: unknown;
}

/** Objects to settings that need something elsewhere in the file, or beside it in `folder`. */
export function checkReferences(
  { publicUrl, sources, routes }: CheckedSettings,
  folder: string,
  context: z.RefinementCtx,
): void {
  const object = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });

  for (const [name, { source, target, fetch, lookup }] of Object.entries(routes)) {
    if (publicUrl === undefined && target.callback) {
      object(
        ["routes", name, "target", "callback"],
        "The flow has no address to call back. Add publicUrl at the top of the file.",
      );
    } else if (publicUrl === undefined && target.type === "subscriber") {
      object(
        ["routes", name, "target", "type"],
        "The flow has no address at which to unsubscribe. Add publicUrl at the top of the file.",
      );
    }
    if (publicUrl === undefined && (target.file?.as === "link" || target.file?.linkAbove !== undefined)) {
      object(
        ["routes", name, "target", "file"],
        "A download link needs an address. Add publicUrl at the top of the file.",
      );
    }
    const module = target.type === "handler" && resolve(folder, String(target.path));
    if (module && !statSync(module, { throwIfNoEntry: false })?.isFile()) {
      const message = `${module} is not a file. Write the module's path, with its extension, from this file's folder.`;
      object(["routes", name, "target", "path"], message);
    }
    if (lookup && target.type === "flow") {
      object(["routes", name, "lookup"], "A local flow's calls in doubt are settled in the ledger. Remove lookup.");
    }
    if (fetch && target.type === "pull") {
      object(
        ["routes", name, "fetch"],
        "A pulled job is handed over as it is stored. Remove fetch, and let the consumer read the record.",
      );
    }
    const ofFiles = fetch && [source].flat().find((name) => givesFiles(sources[name]));
    if (ofFiles) {
      object(
        ["routes", name, "fetch"],
        `The source "${ofFiles}" gives files, which are delivered from their copies. Remove fetch.`,
      );
    }
  }

  for (const [name, { reply, splitOn }] of Object.entries(sources)) {
    if (!reply) continue;
    const fed = Object.keys(routes).filter((route) => [routes[route]?.source].flat().includes(name));
    if (!fed.includes(reply.route)) {
      const message = `No route of this source is named "${reply.route}". ${suggest(reply.route, fed)}`;
      object(["sources", name, "reply", "route"], message);
    }
    if (splitOn) object(["sources", name, "reply"], "A batch of events has no one reply. Remove reply or splitOn.");
  }
}

/** Every source of files has `readTwice`. The rows of a split file are ordinary events. */
function givesFiles(source: CheckedSettings["sources"][string] | undefined): boolean {
  return source?.readTwice !== undefined && !source.split;
}
