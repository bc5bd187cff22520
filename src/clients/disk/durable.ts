// Writes that survive a loss of power.
import { mkdir, open, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getOrMake } from "../../core/collections.ts";
import { codeOf } from "../../core/system-error.ts";

/**
 * Creates or overwrites a file, and resolves once its bytes are on the disk. A new file can still vanish in a power
 * loss until `syncFolder` has been called on its folder.
 */
export async function writeDurably(path: string, content: AsyncIterable<Uint8Array>): Promise<void> {
  const handle = await open(path, "w");
  try {
    await writeFile(handle, content);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Puts a folder's list of names on the disk. Windows has no call for that, and some shares refuse the call. */
export const syncFolder = coalescedByPath(async (path) => {
  if (process.platform === "win32") return;
  const handle = await open(path);
  try {
    await handle.sync();
  } catch (error) {
    if (codeOf(error) !== "EINVAL") throw error;
  } finally {
    await handle.close();
  }
});

/** Creates a folder and its missing parents, and syncs the parent of each. */
export async function makeFolder(path: string, mode = 0o777): Promise<void> {
  const topCreated = await mkdir(path, { recursive: true, mode });
  if (topCreated === undefined) return;
  for (let made = path; made.length >= topCreated.length; made = dirname(made)) await syncFolder(dirname(made));
}

/**
 * Wraps a slow function, such as a sync, so that all callers with the same path in one iteration of the event loop
 * share a single call. That call begins after the iteration, so it covers whatever each caller had written before.
 */
export function coalescedByPath<Result>(call: (path: string) => Promise<Result>): (path: string) => Promise<Result> {
  const notBegun = new Map<string, Promise<Result>>();
  return (path) =>
    getOrMake(notBegun, path, async () => {
      await nextTurn();
      notBegun.delete(path);
      return call(path);
    });
}
