import { createReadStream } from "node:fs";
import { lstat, rename, rm, unlink, utimes } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { makeFolder, syncFolder, writeDurably } from "../../../clients/disk/durable.ts";
import { codeOf, ifAbsent } from "../../../core/system-error.ts";
import type { Disposal, Entry } from "../../shared/files/place.ts";
import { OWN_PREFIX } from "../../shared/files/selection.ts";
import { entryAt, isSameVersion } from "./entries.ts";

const LONGEST_STEM = 60;

/**
 * A file is first renamed out of everyone's way, and only then compared: between a comparison under its own name and
 * its removal, another version could take that name. `moveTo` is absolute.
 */
export async function dispose(
  root: string,
  { entry, moveTo, token }: Disposal,
): Promise<"disposed" | "absent" | "changed"> {
  const original = join(root, entry.path);
  const held = join(dirname(original), OWN_PREFIX + token);
  const destination = moveTo === undefined ? undefined : join(moveTo, entry.path);
  if (!(await entryAt(held))) {
    if (destination && (await entryAt(copyBeside(destination, token)))) {
      await nameCopy(destination, token);
      return "disposed";
    }
    const found = await entryAt(original);
    if (!found) return "absent";
    if (found.stamp !== entry.stamp) return "changed";
    // First, so that a folder which cannot be made leaves the file where people see it.
    if (destination) await makeFolder(dirname(destination));
    await rename(original, held);
  }

  if (!isSameVersion(entry, await entryAt(held))) {
    if (destination) await rm(copyBeside(destination, token), { force: true });
    await rename(held, await freeName(original, token));
    return "changed";
  }
  if (destination) await move(held, destination, entry, token);
  else await unlink(held);
  // Else a loss of power could bring back a file that is no longer known.
  await syncFolder(dirname(original));
  return "disposed";
}

async function move(from: string, destination: string, { modifiedAt }: Entry, token: string): Promise<void> {
  await makeFolder(dirname(destination));
  try {
    await rename(from, await freeName(destination, token));
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    const copy = copyBeside(destination, token);
    await writeDurably(copy, createReadStream(from));
    await utimes(copy, new Date(), new Date(modifiedAt));
    await syncFolder(dirname(copy));
    // The copy gets its name only once the original is gone. In the other order, a crash between the two would leave a
    // copy that the next try cannot tell from an earlier file of that name.
    await unlink(from);
    await syncFolder(dirname(from));
    await nameCopy(destination, token);
  }
}

/** Where a file is copied to on another disk. The copy is whole once the file that was set aside is gone. */
function copyBeside(destination: string, token: string): string {
  return join(dirname(destination), OWN_PREFIX + token);
}

async function nameCopy(destination: string, token: string): Promise<void> {
  await rename(copyBeside(destination, token), await freeName(destination, token));
  await syncFolder(dirname(destination));
}

/** The path itself, and one that only this disposal uses. */
export function namesFor(path: string, token: string): [wanted: string, beside: string] {
  const { dir, name, ext } = parse(path);
  return [path, join(dir, `${[...name].slice(0, LONGEST_STEM).join("")} (${token.slice(-12)})${ext}`)];
}

export async function freeName(path: string, token: string): Promise<string> {
  const [wanted, beside] = namesFor(path, token);
  return (await lstat(wanted).catch(ifAbsent)) ? beside : wanted;
}
