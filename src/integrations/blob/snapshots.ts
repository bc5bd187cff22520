import type { Clock } from "../../core/clock.ts";
import { type ByteRange, type SnapshotStorage, snapshotMissing } from "../../core/file.ts";
import { BlobContainer, type BlobVersion } from "./client.ts";
import { ignoreErrorCodes, rethrowAs } from "./failure.ts";
import type { ContainerSettings } from "./settings.ts";

const rethrowAsUnusable = rethrowAs("snapshots-unusable");

/** Keeps snapshots in Blob Storage. A failed write leaves no blob, and Azure discards the uploaded blocks by itself. */
export class BlobSnapshots implements SnapshotStorage {
  readonly location: string;
  readonly #container: BlobContainer;
  readonly #prefix: string;

  constructor(settings: ContainerSettings, clock: Clock) {
    this.#container = new BlobContainer(settings, clock);
    this.#prefix = settings.prefix;
    this.location = `${this.#container.address}/${settings.prefix}`;
  }

  write(id: string, content: AsyncIterable<Uint8Array>, size: number, signal?: AbortSignal): Promise<void> {
    return this.#container.replace(this.#prefix + id, { content, size }, signal).catch(rethrowAsUnusable);
  }

  async read(id: string, range?: ByteRange): Promise<AsyncIterable<Uint8Array>> {
    const version = await this.#container.stat(this.#prefix + id).catch(rethrowAsUnusable);
    if (!version) throw snapshotMissing(this.location);
    return this.#bytesOf(version, range);
  }

  remove(id: string): Promise<void> {
    return this.#container
      .remove({ name: this.#prefix + id })
      .catch(ignoreErrorCodes("BlobNotFound"))
      .catch(rethrowAsUnusable);
  }

  async *#bytesOf(version: BlobVersion, range: ByteRange | undefined): AsyncGenerator<Uint8Array> {
    try {
      yield* this.#container.read(version, undefined, range);
    } catch (error) {
      rethrowAsUnusable(error);
    }
  }
}
