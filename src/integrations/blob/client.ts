import { randomUUID } from "node:crypto";
import { addAbortSignal, type Readable } from "node:stream";
import type { BlobHTTPHeaders, BlobProperties, ContainerClient } from "@azure/storage-blob";
import type { EntraSettings } from "../../clients/entra/settings.ts";
import { EntraTokens } from "../../clients/entra/tokens.ts";
import { HttpClient } from "../../clients/http/client.ts";
import type { Clock } from "../../core/clock.ts";
import { ALL_BYTES } from "../../core/file.ts";
import { importOptional } from "../../core/package.ts";
import { Problem } from "../../core/problem.ts";
import { writeDuration } from "../../core/settings.ts";
import { BlobFailure, factsOf, ignoreErrorCodes } from "./failure.ts";
import type { ContainerSettings } from "./settings.ts";

export const PACKAGES = ["@azure/storage-blob@12.32.0"];
/** The most bytes that one request carries, and so about what a transfer holds in memory. */
const BLOCK_BYTES = 4 * 2 ** 20;
/** Azure's limit for one blob. */
const MAX_BLOCKS = 50_000;
/** No request carries more than one block or one page of a listing, so one timeout suits them all. */
const REQUEST_TIMEOUT_MS = 120_000;
const TOKEN_TIMEOUT_MS = 30_000;
/** The SDK's own retries cover only a brief fault. After a longer one, the caller reports the outage and waits. */
const SDK_OPTIONS = { retryOptions: { maxTries: 3, retryDelayInMs: 200 } };

/** The headers and metadata of a blob, which a copy of the blob keeps. */
interface BlobLabels {
  blobHTTPHeaders?: BlobHTTPHeaders;
  metadata?: Record<string, string>;
}

export interface BlobVersion extends BlobLabels {
  name: string;
  /** Always in quotes. */
  etag: string;
  size: number;
  createdAt: number | null;
  modifiedAt: number;
  /** True for the empty blob that stands for a directory in Azure Data Lake. */
  isDirectory: boolean;
  /** True while Azure is copying into the blob, which then shows in listings but lacks its content. */
  isBeingCopied: boolean;
}

export interface BlobUpload extends BlobLabels {
  content: AsyncIterable<Uint8Array>;
  size: number;
  /** Wraps the upload's last request, which makes the blob appear, so that the caller knows when it may have. */
  publishing?(request: () => Promise<unknown>): Promise<unknown>;
}

interface BlobPage {
  blobs: BlobVersion[];
  /** The subfolders' full names, each with a final slash. */
  folders: string[];
  next: string | undefined;
}

/** The properties that both a listing and a request for one blob give. */
type CommonProperties = { [Name in keyof Omit<BlobProperties, "accessTier" | "archiveStatus">]?: BlobProperties[Name] };

/**
 * The blobs of one container, by their full names. Azure's SDK is loaded on first use. A method that fails rejects with
 * a `BlobFailure`, or with the reason of its aborted `signal`.
 */
export class BlobContainer {
  /** The container's URL, with no secret in it. */
  readonly address: string;
  readonly #settings: ContainerSettings;
  readonly #clock: Clock;
  #client: Promise<ContainerClient> | undefined;

  constructor(settings: ContainerSettings, clock: Clock) {
    this.address = `${settings.account.url}/${settings.container}`;
    this.#settings = settings;
    this.#clock = clock;
  }

  /** Loads the SDK and creates its client. No request is sent. */
  open(): Promise<ContainerClient> {
    this.#client ??= this.#createClient();
    return this.#client;
  }

  /** One page of the blobs and subfolders directly in a folder. An upload is not listed until it is committed. */
  list(
    prefix: string,
    page: { continuationToken?: string; maxPageSize?: number },
    signal?: AbortSignal,
  ): Promise<BlobPage> {
    return this.#send(signal, async (client, abortSignal) => {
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

  /** Gives undefined if the blob is missing. A missing container is a failure. */
  async stat(name: string, signal?: AbortSignal): Promise<BlobVersion | undefined> {
    const found = await this.#send(signal, (client, abortSignal) =>
      client.getBlobClient(name).getProperties({ abortSignal }),
    ).catch(ignoreErrorCodes("BlobNotFound"));
    return found && versionOf(name, found, found.metadata);
  }

  /** Reads exactly this version. Each block is fetched whole, so that a slow reader keeps no connection waiting. */
  async *read(
    version: Pick<BlobVersion, "name" | "etag" | "size">,
    signal?: AbortSignal,
    range = ALL_BYTES,
  ): AsyncGenerator<Uint8Array> {
    const { name, etag, size } = version;
    const stop = Math.min(size, range.end + 1);
    for (let offset = range.start; offset < stop; offset += BLOCK_BYTES) {
      yield* await this.#send<Uint8Array[]>(signal, async (client, abortSignal) => {
        const options = { conditions: { ifMatch: etag }, abortSignal };
        const reply = await client.getBlobClient(name).download(offset, Math.min(BLOCK_BYTES, stop - offset), options);
        return addAbortSignal(abortSignal, reply.readableStreamBody as Readable).toArray();
      });
    }
  }

  /** Creates or overwrites a blob, which appears whole or not at all. An error in reading `content` is rethrown. */
  replace(name: string, upload: BlobUpload, signal?: AbortSignal): Promise<void> {
    return this.#write(name, upload, {}, signal);
  }

  /** Like `replace`, but gives false and overwrites nothing if the name is taken. */
  async create(name: string, upload: BlobUpload, signal?: AbortSignal): Promise<boolean> {
    const writing = this.#write(name, upload, { ifNoneMatch: "*" }, signal).then(() => true);
    // InvalidBlockList also means that the name is taken: another writer's commit has discarded our staged blocks.
    return (await writing.catch(ignoreErrorCodes("BlobAlreadyExists", "ConditionNotMet", "InvalidBlockList"))) ?? false;
  }

  /** Deletes the version with this ETag or, without an ETag, whichever version is there. */
  async remove({ name, etag }: { name: string; etag?: string }, signal?: AbortSignal): Promise<void> {
    await this.#send(signal, (client, abortSignal) =>
      client.getBlobClient(name).delete({ conditions: { ifMatch: etag }, abortSignal }),
    );
  }

  async #write(
    name: string,
    upload: BlobUpload,
    conditions: { ifNoneMatch?: string },
    signal?: AbortSignal,
  ): Promise<void> {
    const { content, size, publishing = (request) => request(), ...labels } = upload;
    const blockBytes = Math.max(BLOCK_BYTES, Math.ceil(size / MAX_BLOCKS));
    const blockIds: string[] = [];
    const unsent: Uint8Array[] = [];
    let unsentBytes = 0;
    const stageBlock = async () => {
      // Random, so that two writers of one name never commit each other's blocks. Azure wants ids of one length.
      const id = btoa(randomUUID().padEnd(48, "0"));
      const block = Buffer.concat(unsent.splice(0));
      unsentBytes = 0;
      await this.#send(signal, (client, abortSignal) =>
        client.getBlockBlobClient(name).stageBlock(id, block, block.length, { abortSignal }),
      );
      blockIds.push(id);
    };

    for await (const chunk of content) {
      if (unsentBytes >= blockBytes) await stageBlock();
      unsent.push(chunk);
      unsentBytes += chunk.length;
    }
    if (blockIds.length > 0 && unsentBytes > 0) await stageBlock();
    await publishing(() =>
      this.#send<unknown>(signal, (client, abortSignal) => {
        const blob = client.getBlockBlobClient(name);
        const options = { ...labels, conditions, abortSignal };
        return blockIds.length > 0
          ? blob.commitBlockList(blockIds, options)
          : blob.upload(Buffer.concat(unsent), unsentBytes, options);
      }),
    );
  }

  /** Runs one request under the timeout, and turns the SDK's errors into a `BlobFailure`. */
  async #send<Result>(
    signal: AbortSignal | undefined,
    request: (client: ContainerClient, abortSignal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const client = await this.open();
    signal?.throwIfAborted();
    const controller = new AbortController();
    const abort = () => controller.abort();
    const cancelTimeout = this.#clock.after(REQUEST_TIMEOUT_MS, abort);
    signal?.addEventListener("abort", abort);
    try {
      return await request(client, controller.signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Problem) throw error;
      const timeout = { cause: `it gave no answer in ${writeDuration(REQUEST_TIMEOUT_MS)}` };
      throw new BlobFailure(this.address, controller.signal.aborted ? timeout : factsOf(error));
    } finally {
      cancelTimeout();
      signal?.removeEventListener("abort", abort);
    }
  }

  async #createClient(): Promise<ContainerClient> {
    const { address } = this;
    const { account, container } = this.#settings;
    const { credential } = account;
    if (account.container && account.container !== container) throw otherContainer(address);
    const { ContainerClient, StorageSharedKeyCredential } = await importOptional(import("@azure/storage-blob"), {
      code: "blob-not-installed",
      problem: "The configuration uses Blob Storage, and its package is not installed.",
      packages: PACKAGES,
    });
    switch (credential.kind) {
      case "sas":
        return new ContainerClient(address + credential.query, undefined, SDK_OPTIONS);
      case "key":
        return new ContainerClient(address, new StorageSharedKeyCredential(account.name, credential.key), SDK_OPTIONS);
      case "entra":
        return new ContainerClient(address, this.#tokenCredential(credential.app), SDK_OPTIONS);
    }
  }

  #tokenCredential(app: EntraSettings) {
    const tokens = new EntraTokens(app, new HttpClient(this.#clock), this.#clock);
    return {
      getToken: async () => {
        const grant = await tokens.get(TOKEN_TIMEOUT_MS);
        // An expiry of 0 makes the SDK call this for each request, so that our token cache decides when to renew.
        if (grant.kind === "granted") return { token: grant.token, expiresOnTimestamp: 0 };
        throw new BlobFailure(this.address, { cause: `Entra ID gave no token, because ${grant.cause}`, status: 401 });
      },
    };
  }
}

/** A listing gives the ETag without quotes, and a request for one blob with them. So it is always quoted here. */
function versionOf(name: string, properties: CommonProperties, metadata: BlobLabels["metadata"] = {}): BlobVersion {
  return {
    name,
    etag: `"${properties.etag?.replaceAll('"', "")}"`,
    size: properties.contentLength ?? 0,
    createdAt: properties.createdOn?.getTime() ?? null,
    modifiedAt: properties.lastModified?.getTime() ?? 0,
    isDirectory: name.endsWith("/") || metadata.hdi_isfolder === "true",
    isBeingCopied: properties.copyStatus === "pending",
    metadata,
    blobHTTPHeaders: {
      blobContentType: properties.contentType,
      blobContentEncoding: properties.contentEncoding,
      blobContentLanguage: properties.contentLanguage,
      blobContentDisposition: properties.contentDisposition,
      blobCacheControl: properties.cacheControl,
    },
  };
}

function otherContainer(address: string): Problem {
  return new Problem({
    code: "container-mismatch",
    problem: `The settings for ${address} have an account.url that names another container.`,
    mend: "Make the two agree.",
  });
}
