import { randomUUID } from "node:crypto";
import { addAbortSignal, type Readable } from "node:stream";
import type { Clock } from "../../../core/clock.ts";
import { ALL_BYTES } from "../../../core/file.ts";
import { Connection } from "./connection.ts";
import { ifAnswered } from "./failure.ts";
import type { ContainerSettings } from "./settings.ts";
import { type BlobVersion, type Labels, versionOf } from "./version.ts";

/** What one request carries, and so about what a transfer holds in memory. */
const BLOCK_BYTES = 4 * 2 ** 20;
const MOST_BLOCKS = 50_000;

/** The answers to a request for a version that has been replaced or deleted. */
export const VERSION_GONE = ["ConditionNotMet", "BlobNotFound", "InvalidRange"];

export interface Upload extends Labels {
  content: AsyncIterable<Uint8Array>;
  size: number;
  /** Runs the last request, by which the blob appears. */
  publishing?(request: () => Promise<unknown>): Promise<unknown>;
}

export interface Page {
  blobs: BlobVersion[];
  /** Whole names, each with its final slash. */
  folders: string[];
  next: string | undefined;
}

/** A container's blobs, by their whole names. A method that fails rejects with a `BlobFailure`. */
export class Container {
  readonly address: string;
  readonly #connection: Connection;

  constructor(settings: ContainerSettings, clock: Clock) {
    this.#connection = new Connection(settings, clock);
    this.address = this.#connection.address;
  }

  /** Gets ready, without reaching anything. */
  async open(): Promise<void> {
    await this.#connection.open();
  }

  /** What is directly in a folder. An upload whose blocks are not committed is not listed. */
  list(
    prefix: string,
    page: { continuationToken?: string; maxPageSize?: number },
    signal?: AbortSignal,
  ): Promise<Page> {
    return this.#connection.send(signal, async (client, abortSignal) => {
      const options = { prefix, includeMetadata: true, includeCopy: true, abortSignal };
      for await (const { segment, continuationToken } of client.listBlobsByHierarchy("/", options).byPage(page)) {
        return {
          blobs: segment.blobItems.map(({ name, properties, metadata }) => versionOf(name, properties, metadata)),
          folders: segment.blobPrefixes?.map(({ name }) => name) ?? [],
          next: continuationToken || undefined,
        };
      }
      throw new Error("A listing has no page.");
    });
  }

  /** Undefined if the container is there and the blob is not. */
  async look(name: string, signal?: AbortSignal): Promise<BlobVersion | undefined> {
    const found = await this.#connection
      .send(signal, (client, abortSignal) => client.getBlobClient(name).getProperties({ abortSignal }))
      .catch(ifAnswered("BlobNotFound"));
    return found && versionOf(name, found, found.metadata);
  }

  /** Exactly this version, a block at a time, so that a slow reader keeps no connection waiting. */
  async *read(
    version: Pick<BlobVersion, "name" | "etag" | "size">,
    signal?: AbortSignal,
    range = ALL_BYTES,
  ): AsyncGenerator<Uint8Array> {
    const { name, etag, size } = version;
    const stop = Math.min(size, range.end + 1);
    for (let offset = range.start; offset < stop; offset += BLOCK_BYTES) {
      yield* await this.#connection.send<Uint8Array[]>(signal, async (client, abortSignal) => {
        const options = { conditions: { ifMatch: etag }, abortSignal };
        const reply = await client.getBlobClient(name).download(offset, Math.min(BLOCK_BYTES, stop - offset), options);
        return addAbortSignal(abortSignal, reply.readableStreamBody as Readable).toArray();
      });
    }
  }

  /** Writes over what is there. The blob appears whole or not at all. An error of the content is passed on. */
  replace(name: string, upload: Upload, signal?: AbortSignal): Promise<void> {
    return this.#write(name, upload, {}, signal);
  }

  /** As `replace`, but gives false if the name is taken. */
  async create(name: string, upload: Upload, signal?: AbortSignal): Promise<boolean> {
    const writing = this.#write(name, upload, { ifNoneMatch: "*" }, signal).then(() => true);
    // Whoever commits first discards the blocks that others have staged under the name.
    return (await writing.catch(ifAnswered("BlobAlreadyExists", "ConditionNotMet", "InvalidBlockList"))) ?? false;
  }

  /** Without an ETag, whichever version is there. */
  async remove({ name, etag }: { name: string; etag?: string }, signal?: AbortSignal): Promise<void> {
    await this.#connection.send(signal, (client, abortSignal) =>
      client.getBlobClient(name).delete({ conditions: { ifMatch: etag }, abortSignal }),
    );
  }

  async #write(
    name: string,
    upload: Upload,
    conditions: { ifNoneMatch?: string },
    signal?: AbortSignal,
  ): Promise<void> {
    const { content, size, publishing = (request) => request(), ...labels } = upload;
    const blockBytes = Math.max(BLOCK_BYTES, Math.ceil(size / MOST_BLOCKS));
    const ids: string[] = [];
    let held: Uint8Array[] = [];
    let heldBytes = 0;
    const stageHeld = async () => {
      // Random, so that two writers of one name never commit each other's blocks. All ids must have one length.
      const id = btoa(randomUUID().padEnd(48, "0"));
      const block = Buffer.concat(held);
      [held, heldBytes] = [[], 0];
      await this.#connection.send(signal, (client, abortSignal) =>
        client.getBlockBlobClient(name).stageBlock(id, block, block.length, { abortSignal }),
      );
      ids.push(id);
    };

    for await (const chunk of content) {
      if (heldBytes >= blockBytes) await stageHeld();
      held.push(chunk);
      heldBytes += chunk.length;
    }
    if (ids.length > 0 && heldBytes > 0) await stageHeld();
    await publishing(() =>
      this.#connection.send<unknown>(signal, (client, abortSignal) => {
        const blob = client.getBlockBlobClient(name);
        const options = { ...labels, conditions, abortSignal };
        return ids.length > 0
          ? blob.commitBlockList(ids, options)
          : blob.upload(Buffer.concat(held), heldBytes, options);
      }),
    );
  }
}
