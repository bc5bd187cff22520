import { type FSWatcher, watch } from "node:fs";
import { join, posix } from "node:path";
import type { Disk } from "../../../clients/disk/disk.ts";

/** Each folder takes one of the system's watches. Changes in the others wait for a scan. */
const MOST_FOLDERS = 2_000;

/** The system's word of changes, with one watch for each folder. Recursive watching would hold one for each file. */
export class Notifications {
  readonly #disk: Disk;
  readonly #root: string;
  readonly #listener: (path: string | null) => void;
  readonly #signal: AbortSignal;
  /** By folder. */
  readonly #watchers = new Map<string, { watcher: FSWatcher; ino: bigint }>();

  constructor(disk: Disk, root: string, listener: (path: string | null) => void, signal: AbortSignal) {
    this.#disk = disk;
    this.#root = root;
    this.#listener = listener;
    this.#signal = signal;
    signal.addEventListener("abort", () => this.keepOnly(new Set()));
  }

  /** Where the system gives no watch, as on some shares, the scans do all the work. */
  add(folder: string, ino: bigint): void {
    if (this.#watchers.get(folder)?.ino === ino) return;
    this.#remove(folder);
    if (this.#signal.aborted || this.#watchers.size >= MOST_FOLDERS) return;
    try {
      const watcher = watch(join(this.#root, folder), (kind, name) => void this.#heard(folder, kind, name));
      this.#watchers.set(folder, { watcher: watcher.on("error", () => this.#remove(folder)), ino });
    } catch {}
  }

  keepOnly(folders: Set<string>): void {
    for (const folder of this.#watchers.keys()) if (!folders.has(folder)) this.#remove(folder);
  }

  async #heard(folder: string, kind: string, name: string | null): Promise<void> {
    if (name === null) return this.#listener(null);
    const path = posix.join(folder, name);
    this.#listener(path);
    if (kind !== "rename") return;
    const status = await this.#disk.call("look", join(this.#root, path)).catch(() => undefined);
    if (status?.kind === "folder" || this.#watchers.has(path)) this.#listener(null);
  }

  #remove(folder: string): void {
    this.#watchers.get(folder)?.watcher.close();
    this.#watchers.delete(folder);
  }
}
