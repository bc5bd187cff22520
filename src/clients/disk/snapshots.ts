import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ALL_BYTES, type ByteRange, type SnapshotStorage, snapshotMissing } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import { codeOf, systemCause } from "../../core/system-error.ts";
import { CHUNK_BYTES, Disk } from "./disk.ts";
import { coalescedByPath, makeFolder, syncFolder } from "./durable.ts";
import { freeBytesIn } from "./folder-setting.ts";

const makeFolderAndGetFreeBytes = coalescedByPath(async (folder) => {
  await makeFolder(folder, 0o700);
  return freeBytesIn(folder);
});

/** Keeps snapshots in a folder, on this machine or on a network share. */
export class FolderSnapshots implements SnapshotStorage {
  readonly location: string;
  readonly #minFreeBytes: number;
  readonly #disk = new Disk();
  #bytesBeingWritten = 0;

  /** A write that would leave less than `minFreeBytes` free is refused, since the store may need the same disk. */
  constructor(folder: string, minFreeBytes: number) {
    this.location = folder;
    this.#minFreeBytes = minFreeBytes;
  }

  async write(id: string, content: AsyncIterable<Uint8Array>, size: number): Promise<void> {
    const folder = this.#folderOf(id);
    try {
      const freeBytes = await makeFolderAndGetFreeBytes(folder);
      if (freeBytes - this.#bytesBeingWritten - size < this.#minFreeBytes) throw this.#noRoom();
      this.#bytesBeingWritten += size;
      await this.#writeChunks(join(folder, id), content).finally(() => {
        this.#bytesBeingWritten -= size;
      });
      await syncFolder(folder);
    } catch (error) {
      throw this.#unusable("written", error);
    }
  }

  async read(id: string, { start, end }: ByteRange = ALL_BYTES): Promise<AsyncIterable<Uint8Array>> {
    const path = join(this.#folderOf(id), id);
    const readAt = (position: number) =>
      this.#disk.call("read", path, position, Math.min(end + 1 - position, CHUNK_BYTES)).catch((error) => {
        throw codeOf(error) === "ENOENT" ? snapshotMissing(this.location) : this.#unusable("read", error);
      });
    const first = await readAt(start);
    const stop = Math.min(end + 1, first.status.kind === "file" ? first.status.size : 0);
    async function* chunksFrom(position: number, bytes: Uint8Array): AsyncGenerator<Uint8Array> {
      while (bytes.length > 0) {
        yield bytes;
        position += bytes.length;
        if (position >= stop) return;
        ({ bytes } = await readAt(position));
      }
    }
    return chunksFrom(start, first.bytes);
  }

  async remove(id: string): Promise<void> {
    await rm(join(this.#folderOf(id), id), { force: true }).catch((error) => {
      throw this.#unusable("removed", error);
    });
  }

  /** Gathers small chunks, so that most files are written with a single call to the disk thread. */
  async #writeChunks(path: string, content: AsyncIterable<Uint8Array>): Promise<void> {
    let operation: "create" | "append" = "create";
    const gathered: Uint8Array[] = [];
    let gatheredBytes = 0;
    for await (const chunk of content) {
      gathered.push(chunk);
      gatheredBytes += chunk.length;
      if (gatheredBytes < CHUNK_BYTES) continue;
      await this.#disk.call(operation, path, joined(gathered.splice(0)), false);
      operation = "append";
      gatheredBytes = 0;
    }
    await this.#disk.call(operation, path, joined(gathered), true);
  }

  /** Spreads snapshots over subfolders, since some file systems are slow with very many names in one folder. */
  #folderOf(id: string): string {
    return join(this.location, id.slice(0, 2));
  }

  #unusable(verb: string, error: unknown): Problem {
    return new Problem({
      code: "snapshots-unusable",
      status: 503,
      problem: `A snapshot cannot be ${verb} in ${this.location}: ${systemCause(error)}.`,
      mend: "Check that the folder is there, that it has room, and that Onceflow's user may use it.",
    });
  }

  #noRoom(): Problem {
    return new Problem({
      code: "snapshots-unusable",
      status: 503,
      problem: `A snapshot would leave less than ${writeSize(this.#minFreeBytes)} free in ${this.location}.`,
      mend: "Make room, shorten retention.payloads, or lower limits.minFreeDisk.",
    });
  }
}

function joined(chunks: Uint8Array[]): Uint8Array {
  return (chunks.length === 1 && chunks[0]) || Buffer.concat(chunks);
}
