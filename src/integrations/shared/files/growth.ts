import { createHash } from "node:crypto";
import type { SourceConcern } from "../../../core/concern.ts";
import { count } from "../../../core/words.ts";
import type { KnownFile } from "./known-files.ts";
import type { Entry, Place } from "./place.ts";
import { type FileSettings, leavesOriginals } from "./settings.ts";

/** A file went on after it was taken, so its routes got only a part. */
export interface Growth {
  takenSize: number;
  since: number;
}

export interface GrownFile extends Growth {
  path: string;
  /** Set if it had been moved there before it grew. */
  movedTo?: string | undefined;
}

/** Where files stay for good, people and programs add to them on purpose. Only a prompt addition looks like a stall. */
const LONGEST_STALL_MS = 3_600_000;

/** Whether it is worth reading a version to see if it `continues` the known one. */
export function mayHaveGrown(entry: Entry, file: KnownFile, settings: FileSettings): boolean {
  if (file.hash === null || entry.id !== file.id || entry.size <= file.size) return false;
  const pauseMs = entry.modifiedAt - (file.modifiedAt ?? 0);
  return file.grown !== undefined || !leavesOriginals(settings) || pauseMs <= LONGEST_STALL_MS;
}

/** Whether this is the known file with more at its end, and not a longer one that has replaced it. */
export async function continues(entry: Entry, file: KnownFile, place: Place): Promise<boolean> {
  const hash = createHash("sha256");
  let left = file.size;
  for await (const chunk of place.read(entry)) {
    hash.update(chunk.subarray(0, left));
    left -= chunk.length;
    if (left <= 0) break;
  }
  return hash.digest("hex") === file.hash;
}

export function aboutGrown([first, ...others]: GrownFile[]): SourceConcern[] {
  if (!first) return [];
  const { path, takenSize, movedTo, since } = first;
  const more = others.length === 0 ? "" : ` ${count(others.length, "other file")} grew too.`;
  const mend =
    movedTo === undefined
      ? "It stays where it is, and the rest follows as an update. Check what the target has made of the two, then remove or rename the file."
      : `It is in ${movedTo} by now. Check what the target has made of the part, then put the file back to deliver all of it, or remove it.`;
  const text = `${JSON.stringify(path)} has grown since it was taken with ${takenSize.toLocaleString("en")} bytes. ${mend}${more}`;
  return [{ id: "grown-files", needsAction: true, text, since }];
}
