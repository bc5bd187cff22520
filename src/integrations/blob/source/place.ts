import { nameBeside } from "../../../core/file-names.ts";
import { Problem } from "../../../core/problem.ts";
import { type Disposal, type Entry, fileChanged, type Gap, type Place } from "../../shared/files/place.ts";
import { type Container, VERSION_GONE } from "../client/container.ts";
import { BlobFailure } from "../client/failure.ts";
import { isAddressable } from "../client/settings.ts";
import type { BlobVersion } from "../client/version.ts";

/** The metadata by which a disposal knows the copy that it has made. */
const MOVED_BY = "onceflow_move";
const BEING_COPIED = "Blob Storage has not finished copying it";
const UNADDRESSABLE = "no URL can stand for its name, so rename it";

/** A folder of a container, for one turn. */
export class BlobPlace implements Place {
  readonly #container: Container;
  readonly #prefix: string;
  readonly #signal: AbortSignal;

  constructor(container: Container, prefix: string, signal: AbortSignal) {
    this.#container = container;
    this.#prefix = prefix;
    this.#signal = signal;
  }

  /**
   * The address, once it has answered. A container has no lasting id and needs none: no stand-in answers for one that
   * is out of reach, and the blobs of one that was made anew are really gone.
   */
  async identity(): Promise<string> {
    await this.#container.list(this.#prefix, { maxPageSize: 1 }, this.#signal);
    return `${this.#container.address}/${this.#prefix}`;
  }

  async *list(enters: (folder: string) => boolean): AsyncGenerator<Entry | Gap> {
    const prefixes = [this.#prefix];
    for (const prefix of prefixes) {
      let continuationToken: string | undefined;
      do {
        const { blobs, folders, next } = await this.#container.list(prefix, { continuationToken }, this.#signal);
        for (const blob of blobs) if (!blob.isDirectory) yield this.#listed(blob);
        for (const folder of folders) {
          const path = folder.slice(this.#prefix.length, -1);
          if (!enters(path)) continue;
          if (isAddressable(path)) prefixes.push(folder);
          else yield { path, cause: UNADDRESSABLE };
        }
        continuationToken = next;
      } while (continuationToken);
    }
  }

  async look(path: string): Promise<Entry | undefined> {
    const name = this.#prefix + path;
    const blob = isAddressable(name) ? await this.#container.look(name, this.#signal).catch(unusable) : undefined;
    if (!blob || blob.isDirectory) return undefined;
    if (blob.isBeingCopied) throw beingCopied();
    return this.#entryOf(blob);
  }

  async *read({ path, stamp, size }: Entry): AsyncGenerator<Uint8Array> {
    if (size === 0 && (await this.look(path))?.stamp !== stamp) throw fileChanged();
    try {
      yield* this.#container.read({ name: this.#prefix + path, etag: stamp, size }, this.#signal);
    } catch (error) {
      if (isVersionGone(error)) throw fileChanged();
      unusable(error);
    }
  }

  async dispose({ entry, moveTo, token }: Disposal): ReturnType<Place["dispose"]> {
    try {
      const blob = await this.#container.look(this.#prefix + entry.path, this.#signal);
      if (!blob) return "absent";
      if (blob.etag !== entry.stamp) return "changed";
      if (moveTo !== undefined) await this.#copy(blob, moveTo + entry.path, token);
      await this.#container.remove(blob, this.#signal);
      return "disposed";
    } catch (error) {
      if (!isVersionGone(error)) unusable(error);
      return (await this.look(entry.path)) ? "changed" : "absent";
    }
  }

  /** The bytes pass through here. The service's own copy would show a blob before it is whole, and can fail later. */
  async #copy(blob: BlobVersion, wanted: string, token: string): Promise<void> {
    const { size, blobHTTPHeaders } = blob;
    const metadata = { ...blob.metadata, [MOVED_BY]: token };
    const names = [wanted, nameBeside(wanted, token)];
    const found = await Promise.all(names.map((name) => this.#container.look(name, this.#signal)));
    if (found.some((copy) => copy?.metadata?.[MOVED_BY] === token)) return;

    const free = names[found.indexOf(undefined)];
    const upload = { content: this.#container.read(blob, this.#signal), size, blobHTTPHeaders, metadata };
    if (!free || !(await this.#container.create(free, upload, this.#signal))) throw nameTaken();
  }

  #listed(blob: BlobVersion): Entry | Gap {
    const entry = this.#entryOf(blob);
    if (!isAddressable(blob.name)) return { path: entry.path, cause: UNADDRESSABLE };
    return blob.isBeingCopied ? { path: entry.path, cause: BEING_COPIED } : entry;
  }

  #entryOf({ name, etag, size, createdAt, modifiedAt, blobHTTPHeaders }: BlobVersion): Entry {
    const type = blobHTTPHeaders?.blobContentType;
    return {
      path: name.slice(this.#prefix.length),
      id: null,
      stamp: etag,
      size,
      createdAt,
      modifiedAt,
      changedAt: modifiedAt,
      // That is what a blob has when its writer said nothing, and then the name tells more.
      contentType: type && type !== "application/octet-stream" ? type : undefined,
    };
  }
}

function isVersionGone(error: unknown): boolean {
  return error instanceof BlobFailure && VERSION_GONE.includes(error.facts.errorCode ?? "");
}

function unusable(error: unknown): never {
  throw error instanceof BlobFailure ? error.as("file-unusable") : error;
}

function beingCopied(): Problem {
  return new Problem({ code: "file-unusable", problem: `${BEING_COPIED}.`, mend: "It is tried again." });
}

function nameTaken(): Problem {
  return new Problem({
    code: "file-unusable",
    problem: "It cannot be moved: another blob has taken the new name.",
    mend: "It is tried again.",
  });
}
