// A folder that the configuration names: the schema of its path, and the check that `doctor` makes of it.
import { constants } from "node:fs";
import { access, stat, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import type { ProbeResult } from "../../core/probe.ts";
import { writeSize } from "../../core/settings.ts";
import { codeOf, systemCause } from "../../core/system-error.ts";

const ONLY_ON_WINDOWS = /^(?:[a-z]:|\\\\)/i;
const MODES = { read: constants.R_OK | constants.X_OK, write: constants.R_OK | constants.W_OK | constants.X_OK };

interface FolderUse {
  to: keyof typeof MODES;
  /** Whether Onceflow creates the folder if it is missing. */
  isMade?: boolean;
  minFreeBytes?: number;
}

/** A folder's path, with either kind of slash. The caller resolves it against the configuration's folder. */
export const folderPath = z
  .string()
  .trim()
  .min(1)
  .refine(
    (path) => process.platform === "win32" || !ONLY_ON_WINDOWS.test(path),
    "This is a Windows path, and Onceflow is not running on Windows. Mount the drive or the share, and name that folder.",
  )
  .refine((path) => !/\p{Cc}/u.test(path), "This path holds a control character. Put it in single quotes, not double.")
  .transform((path) => path.replaceAll("\\", "/"));

/** Checks that the user who runs Onceflow may read or write in the folder. Nothing there is changed. */
export async function probeFolder(path: string, { to, isMade, minFreeBytes }: FolderUse): Promise<ProbeResult> {
  try {
    const found = isMade ? await nearestExisting(path) : path;
    if (!(await stat(found)).isDirectory()) return failed(`${found} is a file. Name a folder.`);
    await access(found, MODES[to]);
    if (minFreeBytes !== undefined && (await freeBytesIn(found)) < minFreeBytes) {
      return failed(`${path} has less than ${writeSize(minFreeBytes)} free. Make room, or lower limits.minFreeDisk.`);
    }
    const allowed = found === path ? `${to} in ${path}` : `make ${path}, which is not there yet`;
    return { status: "ok", text: `This user has permission to ${allowed}.` };
  } catch (error) {
    const mend = codeOf(error) === "ENOENT" ? "Create it, mount it, or correct the path." : "Check its permissions.";
    return failed(`This user cannot ${to} in ${path}: ${systemCause(error)}. ${mend}`);
  }
}

export async function freeBytesIn(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

async function nearestExisting(path: string): Promise<string> {
  try {
    await stat(path);
    return path;
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || dirname(path) === path) throw error;
    return nearestExisting(dirname(path));
  }
}

function failed(text: string): ProbeResult {
  return { status: "failed", text };
}
