import { writeDuration } from "../../../core/settings.ts";
import { goesByContent, quietMs, settleMs } from "./readiness.ts";
import type { FileSettings } from "./settings.ts";

/** Which files a source takes, when, and what becomes of them, for someone who cannot see its configuration. */
export function rulesOf(settings: FileSettings): string[] {
  const { include, exclude, subfolders, temporary, onDone, onFailed } = settings;
  const which = include ? `files that match ${include.join(" or ")}` : "files of any name";
  return [
    `It takes ${which}, ${subfolders ? "also" : "but not"} in subfolders.`,
    ...(exclude ? [`It excludes ${exclude.join(" and ")}.`] : []),
    temporary ? "It takes no links." : "It takes no links, and no hidden, temporary or lock files.",
    `A file is taken once ${readinessOf(settings)}.`,
    `One that is done is ${fateOf(onDone)}, and one that has failed is ${fateOf(onFailed)}.`,
  ];
}

export function fateOf(action: FileSettings["onDone"]): string {
  if (typeof action === "object") return `moved to ${action.moveTo}`;
  return action === "delete" ? "deleted" : "left where it is";
}

function readinessOf(settings: FileSettings): string {
  const { settle, marker, checksum } = settings;
  const isQuiet = (ms: number) => `it has not changed for ${writeDuration(ms)}`;
  if (!goesByContent(settings)) {
    const conditions = [
      marker ? `${marker} is beside it` : isQuiet(quietMs(settings)),
      checksum && `it matches ${checksum}`,
    ];
    return conditions.filter(Boolean).join(" and ");
  }
  if (settle !== undefined) return `${isQuiet(settle)} and, if its content shows an end, it has that end`;
  return `its content has ended or, if that shows no end, once ${isQuiet(settleMs(settings))}`;
}
