import { type FileHandle, open } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { CHUNK_BYTES } from "../../../clients/disk/disk.ts";
import { READ_PLAIN_FILE } from "../../../clients/disk/operations.ts";
import { statusOf } from "../../../clients/disk/status.ts";
import type { Disposal, Entry, Trail } from "../../shared/files/place.ts";
import { freeName, namesFor } from "./dispose.ts";
import { entryAt, entryOf } from "./entries.ts";

/** A file that is moved is found again under its new name. `moveTo` is absolute. */
export function trailOfMoved({ entry, token }: Disposal, moveTo: string): Trail {
  return {
    async pickUp() {},
    async lookForGrowth() {
      const found = await Promise.all(
        namesFor(join(moveTo, entry.path), token).map((name) => entryAt(name).catch(lost)),
      );
      return found.find((moved) => moved?.id === entry.id && moved.size > entry.size);
    },
    close() {},
  };
}

/** A deleted file lasts for as long as it is open. If it grows, it is put back, and what is written later is added. */
export class TrailOfDeleted implements Trail {
  readonly #root: string;
  readonly #disposal: Disposal;
  #deleted: FileHandle | undefined;
  #copy: { path: string; handle: FileHandle; size: number } | undefined;

  constructor(root: string, disposal: Disposal) {
    this.#root = root;
    this.#disposal = disposal;
  }

  async pickUp(): Promise<void> {
    // Windows deletes no file that its writer has open, and would not finish deleting one that is held here.
    if (process.platform === "win32") return;
    this.#deleted = await open(join(this.#root, this.#disposal.entry.path), READ_PLAIN_FILE).catch(lost);
  }

  lookForGrowth(): Promise<Entry | undefined> {
    return this.#restore().catch(lost);
  }

  close(): void {
    for (const handle of [this.#deleted, this.#copy?.handle]) handle?.close().catch(() => {});
    this.#deleted = undefined;
  }

  async #restore(): Promise<Entry | undefined> {
    const { entry, token } = this.#disposal;
    const deleted = this.#deleted;
    const size = (await deleted?.stat())?.size ?? 0;
    if (!deleted || size <= entry.size) return undefined;
    if (!this.#copy) {
      const path = await freeName(join(this.#root, entry.path), token);
      this.#copy = { path, handle: await open(path, "ax"), size: 0 };
    }
    const copy = this.#copy;
    while (copy.size < size) {
      const { buffer, bytesRead } = await deleted.read(Buffer.allocUnsafe(CHUNK_BYTES), { position: copy.size });
      if (bytesRead === 0) break;
      copy.size += (await copy.handle.write(buffer, 0, bytesRead)).bytesWritten;
    }
    await copy.handle.sync();
    return entryOf(
      relative(this.#root, copy.path).replaceAll(sep, "/"),
      statusOf(await copy.handle.stat({ bigint: true })),
    );
  }
}

/** What the system refuses now is tried again at the next look, and holds up no other file. */
function lost(error: unknown): undefined {
  if (!(error instanceof Error && "code" in error)) throw error;
  return undefined;
}
