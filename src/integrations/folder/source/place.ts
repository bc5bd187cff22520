import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, posix, resolve } from "node:path";
import { CHUNK_BYTES, Disk } from "../../../clients/disk/disk.ts";
import { sharedByPath } from "../../../clients/disk/shared-calls.ts";
import { Problem } from "../../../core/problem.ts";
import { codeOf, ifAbsent, systemCause } from "../../../core/system-error.ts";
import {
  type Disposal,
  type Entry,
  fileChanged,
  type Gap,
  type Oddity,
  type Place,
  type Trail,
} from "../../shared/files/place.ts";
import { dispose } from "./dispose.ts";
import { entryOf, fileUnusable } from "./entries.ts";
import { Notifications } from "./notifications.ts";
import { TrailOfDeleted, trailOfMoved } from "./trail.ts";

/** The more calls the disk has at a time, the less each costs. */
const AT_ONCE = 128;
const NOT_UTF_8 = "its name is not UTF-8, so rename it or mount the share as UTF-8";

const realPathOf = sharedByPath((path) => realpath(path));

/** A folder on this machine or on a share. No link in it is followed. */
export class FolderPlace implements Place {
  readonly atOnce = AT_ONCE;
  readonly #disk = new Disk();
  readonly #root: string;
  /** Where a relative `moveTo` starts. */
  readonly #base: string;
  #notifications: Notifications | undefined;

  constructor(root: string, base: string) {
    this.#root = root;
    this.#base = base;
  }

  async identity(): Promise<string> {
    const stats = await stat(this.#root, { bigint: true }).catch((error) => {
      throw this.#unreadable(error);
    });
    return `${stats.ino}:${stats.birthtimeNs}`;
  }

  async *list(enters: (folder: string) => boolean): AsyncGenerator<Entry | Gap | Oddity> {
    const folders = new Set(["."]);
    for (const folder of folders) {
      try {
        yield* this.#listOne(folder, (path) => enters(path) && folders.add(path));
      } catch (error) {
        if (folder === ".") throw this.#unreadable(error);
        if (codeOf(error) !== "ENOENT") yield { path: folder, cause: systemCause(error) };
      }
    }
    this.#notifications?.keepOnly(folders);
  }

  async look(path: string): Promise<Entry | undefined> {
    try {
      const entry = entryOf(path, await this.#disk.call("look", join(this.#root, path)));
      return entry && (await this.#isInside(path)) ? entry : undefined;
    } catch (error) {
      if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
      throw fileUnusable("read", error);
    }
  }

  async *read(entry: Entry): AsyncGenerator<Uint8Array> {
    try {
      let position = 0;
      do {
        const { bytes, status } = await this.#disk.call("read", join(this.#root, entry.path), position, CHUNK_BYTES);
        const isCutShort = bytes.length === 0 && entry.size > 0;
        if (status.kind !== "file" || status.stamp !== entry.stamp || isCutShort) throw fileChanged();
        position += bytes.length;
        yield bytes;
      } while (position < entry.size);
    } catch (error) {
      throw codeOf(error) === "ENOENT" ? fileChanged() : fileUnusable("read", error);
    }
  }

  async dispose({ moveTo, ...disposal }: Disposal): ReturnType<Place["dispose"]> {
    try {
      if (!(await this.#isInside(disposal.entry.path).catch(ifAbsent))) return "absent";
      return await dispose(this.#root, { ...disposal, moveTo: moveTo && resolve(this.#base, moveTo) });
    } catch (error) {
      throw fileUnusable(moveTo ? `moved to ${moveTo}` : "deleted", error);
    }
  }

  trail(disposal: Disposal): Trail {
    const { moveTo } = disposal;
    return moveTo ? trailOfMoved(disposal, resolve(this.#base, moveTo)) : new TrailOfDeleted(this.#root, disposal);
  }

  notify(listener: (path: string | null) => void, signal: AbortSignal): void {
    this.#notifications = new Notifications(this.#disk, this.#root, listener, signal);
  }

  async *#listOne(folder: string, onSubfolder: (path: string) => unknown): AsyncGenerator<Entry | Gap | Oddity> {
    const absolute = join(this.#root, folder);
    // Watching begins before listing, so that no file comes between the two.
    this.#notifications?.add(folder, (await stat(absolute, { bigint: true })).ino);
    const names = await readdir(absolute);
    for (let start = 0; start < names.length; start += AT_ONCE) {
      const paths = names.slice(start, start + AT_ONCE).map((name) => posix.join(folder, name));
      for (const found of await Promise.all(paths.map((path) => this.#inspect(path, onSubfolder))))
        if (found) yield found;
    }
  }

  async #inspect(path: string, onSubfolder: (path: string) => unknown): Promise<Entry | Gap | Oddity | undefined> {
    try {
      const status = await this.#disk.call("look", join(this.#root, path));
      if (!status) return path.includes("\ufffd") ? { path, cause: NOT_UTF_8 } : undefined;
      if (status.kind === "file") return entryOf(path, status);
      if (status.kind !== "folder") return { path, kind: status.kind };
      onSubfolder(path);
      return undefined;
    } catch (error) {
      return { path, cause: systemCause(error) };
    }
  }

  /** Whether no folder on the way to it is a link. */
  async #isInside(path: string): Promise<boolean> {
    const folder = dirname(path);
    return (
      folder === "." || (await realPathOf(join(this.#root, folder))) === join(await realPathOf(this.#root), folder)
    );
  }

  #unreadable(error: unknown): Problem {
    return new Problem({
      code: "folder-unreadable",
      problem: `The folder ${this.#root} cannot be read: ${systemCause(error)}.`,
      mend: "Create it or mount it, and let Onceflow's user read it. It is tried again by itself.",
    });
  }
}
