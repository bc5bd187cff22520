import request from "undici/lib/api/api-request.js";
import Pool from "undici/lib/dispatcher/pool.js";
import { matchesOrigin } from "../../clients/http/addresses.ts";
import { networkErrorCause, readRetryAfter } from "../../clients/http/result.ts";
import { readUrl } from "../../clients/http/url.ts";
import type { Clock } from "../../core/clock.ts";
import { getOrMake } from "../../core/collections.ts";
import { Problem } from "../../core/problem.ts";
import type { RateLimiter } from "../../core/rate-limiter.ts";
import type { SourceContext } from "../../core/source.ts";
import { fileChanged } from "../shared/files/watched-folder.ts";
import { tenantLimiterName } from "../shared/graph.ts";
import type { Drive } from "./client.ts";
import type { DriveFile } from "./items.ts";
import type { DriveSettings } from "./settings.ts";

/** A download may take any time, but fails if no byte comes for this long. */
const IDLE_TIMEOUT_MS = 60_000;
const HASH_BITS = 160;
const HASH_BYTES = HASH_BITS / 8;
const HASH_SHIFT = 11;

/** Downloads a drive's files. Graph gives a pre-authenticated link for each, which is a secret and needs no token. */
export class DriveDownloads {
  readonly #settings: DriveSettings;
  readonly #clock: Clock;
  /** Limits all calls to the tenant. It is paused when a download is answered with `Retry-After`. */
  readonly #rateLimiter: RateLimiter;
  readonly #signal: AbortSignal;
  readonly #pools = new Map<string, Pool>();

  /** Aborting `signal` ends the downloads that are under way. */
  constructor(settings: DriveSettings, { rateLimiters, clock }: SourceContext, signal: AbortSignal) {
    this.#settings = settings;
    this.#clock = clock;
    this.#rateLimiter = rateLimiters.of(tenantLimiterName(settings.auth.tenant));
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      for (const pool of this.#pools.values()) void pool.destroy();
    });
  }

  /**
   * Reads exactly this version of a file. A download cannot ask for a version, so the eTag is checked before and after.
   * That is enough, since an eTag never comes back once it has been replaced.
   */
  async *readVersion(drive: Drive, item: DriveFile): AsyncGenerator<Uint8Array> {
    const { eTag, size, quickXorHash } = item.file;
    const { checkDownloads, maxSize } = this.#settings;
    async function checkVersion(): Promise<void> {
      if ((await drive.itemIfUnmoved(item))?.file?.eTag !== eTag) throw fileChanged();
    }

    await checkVersion();
    const hash = checkDownloads && quickXorHash !== undefined ? new QuickXor() : undefined;
    let length = 0;
    for await (const chunk of this.readLatest(drive, item.id)) {
      length += chunk.length;
      if (length > (checkDownloads ? size : maxSize)) break;
      hash?.update(chunk);
      yield chunk;
    }
    await checkVersion();
    if (checkDownloads && (length !== size || (hash && hash.digest() !== quickXorHash))) throw downloadDiffers();
    if (length > maxSize) throw tooLarge();
  }

  /** Streams a file's present content, no faster than it is consumed. A download that breaks off throws. */
  async *readLatest(drive: Drive, id: string): AsyncGenerator<Uint8Array> {
    const link = await drive.downloadLink(id);
    if (link === undefined) throw fileChanged();
    this.#signal.throwIfAborted();
    const { origin, path } = readUrl(link);
    if (!this.#settings.allowOrigins.some((pattern) => matchesOrigin(pattern, origin))) throw notAllowed(origin);

    try {
      const timeouts = { headersTimeout: IDLE_TIMEOUT_MS, bodyTimeout: IDLE_TIMEOUT_MS };
      const pool = getOrMake(this.#pools, origin, () => new Pool(origin, timeouts));
      const options = { method: "GET", path, headers: { "user-agent": "onceflow" } };
      const { statusCode, headers, body } = await request.call(pool, options);
      if (statusCode === 200) return yield* body;
      await body.dump();
      this.#rateLimiter.pause(readRetryAfter(String(headers["retry-after"]), this.#clock.now()) ?? 0);
      throw failed(`${origin} answered ${statusCode}`);
    } catch (error) {
      this.#signal.throwIfAborted();
      throw error instanceof Problem ? error : failed(networkErrorCause(error));
    }
  }
}

/**
 * QuickXorHash, the only hash that OneDrive for Business and SharePoint give. Byte n of the content is XORed into a
 * ring of 160 bits at bit 11n, and the length into the last 64 bits. It detects damage, but two contents can easily
 * share it.
 */
export class QuickXor {
  /** Entry n is the XOR of bytes n, n + 160, n + 320 and so on, which all land on the same bits of the hash. */
  readonly #columns = new Uint8Array(HASH_BITS);
  #length = 0;

  update(chunk: Uint8Array): this {
    const columns = this.#columns;
    let column = this.#length % HASH_BITS;
    for (let index = 0; index < chunk.length; index++) {
      columns[column] = (columns[column] ?? 0) ^ (chunk[index] ?? 0);
      if (++column === HASH_BITS) column = 0;
    }
    this.#length += chunk.length;
    return this;
  }

  /** In Base64, as Graph writes it. */
  digest(): string {
    const ring = Buffer.alloc(HASH_BYTES);
    ring.writeBigUInt64LE(BigInt(this.#length), HASH_BYTES - 8);
    const mix = (at: number, bits: number) => ring.writeUInt8(ring.readUInt8(at) ^ (bits & 0xff), at);
    for (const [column, byte] of this.#columns.entries()) {
      const bit = (column * HASH_SHIFT) % HASH_BITS;
      const shifted = byte << (bit % 8);
      mix(bit >> 3, shifted);
      mix(((bit >> 3) + 1) % HASH_BYTES, shifted >> 8);
    }
    return ring.toString("base64");
  }
}

function notAllowed(origin: string): Problem {
  return new Problem({
    code: "origin-not-allowed",
    problem: `A download is at ${origin}, which is not among the source's allowOrigins.`,
    mend: "Add it there if it can be trusted.",
  });
}

function failed(cause: string): Problem {
  return new Problem({ code: "download-failed", problem: `A download failed: ${cause}.`, mend: "It is tried again." });
}

function downloadDiffers(): Problem {
  return new Problem({
    code: "download-differs",
    problem: "Its download does not have the size and the hash that the drive lists.",
    mend: "It is tried again. If the library alters files on their way out, as rights management does, set checkDownloads: false.",
  });
}

function tooLarge(): Problem {
  return new Problem({
    code: "download-differs",
    problem: "Its download is larger than the drive lists, and than the source's maxSize.",
    mend: "Raise maxSize.",
  });
}
