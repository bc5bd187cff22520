import { posix } from "node:path";
import { type EarlierActors, earlierActorsIn } from "../../core/merged-edits.ts";
import { Problem } from "../../core/problem.ts";
import type { KnownFile } from "../shared/files/known-files.ts";
import { type Disposal, type Entry, fileChanged, type Place } from "../shared/files/place.ts";
import { revisionIn } from "./client/items.ts";
import { contentOf } from "./content.ts";
import { dispose } from "./dispose.ts";
import type { Reach } from "./reach.ts";
import type { DriveFile, Files } from "./tree.ts";

/** A folder of a drive, for one turn. Listing and looking go by the last delta read, and call nothing. */
export class DrivePlace implements Place {
  readonly #reach: Reach;
  readonly #onOutdated: () => void;
  #files: Files;
  #listener: ((path: string | null) => void) | undefined;

  /** `onOutdated` is called when the drive is known to differ from these files. */
  constructor(files: Files, reach: Reach, onOutdated: () => void) {
    this.#files = files;
    this.#reach = reach;
    this.#onOutdated = onOutdated;
  }

  update(files: Files): void {
    const before = this.#files;
    this.#files = files;
    // New paths are left to a scan, which takes them up no faster than there is room.
    for (const [path, item] of before) if (files.get(path) !== item) this.#listener?.(path);
    this.#listener?.(null);
  }

  notify(listener: (path: string | null) => void): void {
    this.#listener = listener;
  }

  async identity(): Promise<string> {
    return this.#reach.drive.id;
  }

  async *list(enters: (folder: string) => boolean): AsyncGenerator<Entry> {
    for (const [path, item] of this.#files) if (enters(posix.dirname(path))) yield this.#entryOf(path, item);
  }

  async look(path: string): Promise<Entry | undefined> {
    const item = this.#files.get(path);
    return item && this.#entryOf(path, item);
  }

  async *read({ path, stamp }: Entry): AsyncGenerator<Uint8Array> {
    const item = this.#files.get(path);
    if (item?.file.eTag !== stamp) throw fileChanged();
    try {
      yield* contentOf(item, this.#reach);
    } catch (error) {
      if (!(error instanceof Problem && error.code === "file-changed")) unusable(error);
      this.#onOutdated();
      throw error;
    }
  }

  async earlierActors({ path, id, stamp, modifiedAt }: Entry, known: KnownFile | undefined): Promise<EarlierActors> {
    if (id === null || known?.id !== id) {
      const creator = this.#files.get(path)?.file.creator;
      return creator === undefined ? [] : [creator];
    }
    const most = revisionIn(stamp) - revisionIn(known.stamp);
    if (most <= 1) return [];
    const history = await this.#reach.drive.versions(id).catch(unusable);
    return earlierActorsIn(history, { most, after: known.modifiedAt, until: modifiedAt });
  }

  async dispose(disposal: Disposal): ReturnType<Place["dispose"]> {
    const { path, id } = disposal.entry;
    const item = this.#files.get(path);
    if (item?.id !== id) return "absent";
    const result = await dispose(item, disposal, this.#reach.drive).catch(unusable);
    this.#onOutdated();
    return result;
  }

  #entryOf(path: string, { id, file }: DriveFile): Entry {
    const { eTag, size, createdAt, modifiedAt, contentType, quickXorHash, actor } = file;
    return {
      path,
      id,
      stamp: eTag,
      size,
      createdAt,
      modifiedAt,
      actor,
      // A sync client hands over the modified time that the file had on its disk.
      changedAt: Math.max(modifiedAt, createdAt ?? 0),
      contentType: contentType === "application/octet-stream" ? undefined : contentType,
      fingerprint: quickXorHash,
      facts: { driveId: this.#reach.drive.id, itemId: id },
    };
  }
}

/** Whatever Graph refuses of one file holds up that file alone. */
function unusable(error: unknown): never {
  throw error instanceof Problem ? new Problem({ ...error.details, code: "file-unusable" }) : error;
}
