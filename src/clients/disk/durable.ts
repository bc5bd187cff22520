import { mkdir, open, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf } from "../../core/system-error.ts";
import { sharedByPath } from "./shared-calls.ts";

/** Writes a new file or over an old one, and resolves once its bytes are on the disk. Its name may not be yet. */
export async function writeDurably(path: string, content: AsyncIterable<Uint8Array>, mode = 0o666): Promise<void> {
  const handle = await open(path, "w", mode);
  try {
    await writeFile(handle, content);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes the names in a folder durable. Windows has no call for that, and some shares refuse it. */
export const syncFolder = sharedByPath(async (path) => {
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

/** Makes a folder and those above it, durably. */
export async function makeFolder(path: string, mode = 0o777): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode });
  if (first === undefined) return;
  for (let made = path; made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made));
}
