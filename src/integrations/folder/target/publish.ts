// Node has no rename that refuses to overwrite, so a whole file gets its name in one of two other ways.
import { hash } from "node:crypto";
import { link, lstat, mkdir, readdir, rename, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { OWN_PREFIX } from "../../../core/file-names.ts";
import { codeOf, ifAbsent } from "../../../core/system-error.ts";

/** What FAT, Azure Files and other shares answer when asked for a hard link. */
const NO_LINKS = ["EPERM", "ENOTSUP", "ENOSYS", "EINVAL", "EISDIR"];
/** What Linux and Windows answer when a folder is renamed to one that holds a file. */
const CLAIMED = ["ENOTEMPTY", "EEXIST", "EPERM", "EACCES"];

/** Gives a file the name `path`, unless that is taken. Without hard links it gives false either way: look again. */
export async function publish(partial: string, path: string): Promise<boolean> {
  try {
    await link(partial, path);
    return true;
  } catch (error) {
    if (NO_LINKS.includes(codeOf(error) ?? "")) await publishByClaim(partial, path);
    else if (codeOf(error) !== "EEXIST") throw error;
    return false;
  }
}

/**
 * A claim is a folder with one file in it, and only the file in a name's claim is ever renamed to that name. No
 * folder can be renamed over one that holds a file, so there is one claim at a time. Unlike a lock, it cannot go
 * stale: whoever wants the same name carries it out.
 */
async function publishByClaim(partial: string, path: string): Promise<void> {
  const own = `${partial}-claim`;
  await mkdir(own);
  await rename(partial, join(own, `${basename(partial)}-${digest(basename(path))}`));
  await rename(own, claimOf(path)).catch((error) => {
    if (!CLAIMED.includes(codeOf(error) ?? "")) throw error;
  });
  if ((await lstat(claimOf(path)).catch(ifAbsent))?.isDirectory()) await carryOutClaim(path);
}

/** Call it only if the claim is a folder, and no link to one. */
export async function carryOutClaim(path: string): Promise<void> {
  const claim = claimOf(path);
  // Each file's name is unique. If it is still in the claim at the rename, no other claim came after the look.
  for (const name of (await readdir(claim).catch(ifAbsent)) ?? []) {
    if (!name.endsWith(digest(basename(path)))) continue;
    if (await lstat(path).catch(ifAbsent)) await rm(join(claim, name), { force: true });
    else await rename(join(claim, name), path).catch(ifAbsent);
  }
  // It fails if the claim is gone, or is already the next one.
  await rmdir(claim).catch(() => {});
}

/** Names that differ only in case or in how an accent is written may be one name to the file system. */
export function claimOf(path: string): string {
  return join(dirname(path), `${OWN_PREFIX}claim-${digest(basename(path).normalize().toLowerCase())}`);
}

function digest(name: string): string {
  return hash("sha256", name).slice(0, 32);
}
