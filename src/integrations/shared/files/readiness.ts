import { buffer } from "node:stream/consumers";
import { writeDuration, writeSize } from "../../../core/settings.ts";
import type { WaitReason } from "../../../core/watch.ts";
import type { Completeness } from "./formats/content.ts";
import { isNamedAsLines } from "./formats/formats.ts";
import type { Entry, Place } from "./place.ts";
import { sidecarOf } from "./selection.ts";
import type { FileSettings } from "./settings.ts";

export interface Wait {
  reason: WaitReason;
  detail: string;
  /** Set if it is known when to look again. */
  forMs?: number;
}

export interface Checksum {
  algorithm: string;
  hex: string;
}

/** What a file's content has shown. */
export interface Finding {
  completeness: Completeness;
  format?: string;
}

/** How long content that shows no end of its own must stay unchanged, unless the settings say. */
const DEFAULT_SETTLE_MS = 30_000;
/** How long a file must stay unchanged before it is read at all, and stay away before it is missed. */
export const QUIET_MS = 2_000;

/** Robocopy makes a file at its full size, and gives it this date until the copy is whole. */
const ROBOCOPY_UNFINISHED = Date.UTC(1980, 0, 2);
const LONGEST_CHECKSUM_FILE = 64 * 2 ** 10;
const ALGORITHMS: Record<number, string> = { 32: "md5", 40: "sha1", 64: "sha256", 128: "sha512" };

/** What a file still waits for. If nothing, the checksum that its copy must have, where one is asked for. */
export async function readiness(
  entry: Entry,
  unchangedMs: number,
  settings: FileSettings,
  place: Place,
): Promise<Wait | { checksum?: Checksum }> {
  const { marker, checksum, minSize } = settings;
  const settle = goesByContent(settings) && showsNoEnd(entry, settings) ? settleMs(settings) : quietMs(settings);
  if (marker) {
    const path = sidecarOf(entry.path, marker);
    const found = await place.look(path);
    if (!found) return { reason: "marker", detail: `Its marker, ${path}, is not there.` };
    if (found.modifiedAt < entry.modifiedAt && found.changedAt < entry.changedAt) {
      return { reason: "marker", detail: `It was changed after its marker, ${path}, was written.` };
    }
  } else if (unchangedMs < settle) {
    return settling(settle, settle - unchangedMs);
  }
  if (entry.modifiedAt === ROBOCOPY_UNFINISHED) {
    return { reason: "settling", detail: "It is dated 2 January 1980, as Robocopy marks a copy that is not finished." };
  }
  if (entry.size < minSize) {
    return { reason: "too-small", detail: entry.size ? `It is smaller than ${writeSize(minSize)}.` : "It is empty." };
  }
  return checksum ? readChecksum(sidecarOf(entry.path, checksum), place) : {};
}

export function settleMs({ settle }: FileSettings): number {
  return settle ?? DEFAULT_SETTLE_MS;
}

export function quietMs({ settle }: FileSettings): number {
  return settle ?? QUIET_MS;
}

/** Whether it is left to a file's content to show that it is written. A marker or checksum is its writer's own word. */
export function goesByContent({ marker, checksum }: FileSettings): boolean {
  return !marker && !checksum;
}

/** What a file waits for, given what its content has shown. */
export function waitAfter(
  { completeness, format }: Finding,
  unchangedMs: number,
  settings: FileSettings,
): Wait | undefined {
  if (completeness === "unfinished") {
    const detail = `Its ${format} content stops before its end, so it is still being written or was cut short.`;
    return { reason: "unfinished", detail };
  }
  const settle = settleMs(settings);
  if (completeness === "whole" || unchangedMs >= settle) return undefined;
  return settling(settle, Math.min(settle - unchangedMs, settings.every));
}

/** Whether that is plain without reading it. */
function showsNoEnd({ path, size }: Entry, { split, maxSize }: FileSettings): boolean {
  return split !== undefined || isNamedAsLines(path) || size > maxSize;
}

export function settling(settleMs: number, forMs: number): Wait {
  return { reason: "settling", detail: `It has not stayed unchanged for ${writeDuration(settleMs)}.`, forMs };
}

async function readChecksum(path: string, place: Place): Promise<Wait | { checksum: Checksum }> {
  const entry = await place.look(path);
  if (!entry) return { reason: "checksum", detail: `Its checksum file, ${path}, is not there.` };
  const bytes = entry.size > LONGEST_CHECKSUM_FILE ? undefined : await buffer(place.read(entry));
  // Hex digits are ASCII in every encoding. In PowerShell's UTF-16, each has a zero byte beside it.
  const words =
    bytes
      ?.toString("latin1")
      .replaceAll("\0", "")
      .toLowerCase()
      .split(/[^\w.-]+/) ?? [];
  for (const hex of words) {
    const algorithm = ALGORITHMS[hex.length];
    if (algorithm && /^[\da-f]+$/.test(hex)) return { checksum: { algorithm, hex } };
  }
  return { reason: "checksum", detail: `${path} holds no MD5, SHA-1, SHA-256 or SHA-512 in hex.` };
}
