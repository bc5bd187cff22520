import { createHash, randomUUID } from "node:crypto";
import { type Clock, DAY_MS } from "../../core/clock.ts";
import type { Snapshot, SnapshotStorage } from "../../core/file.ts";
import type { UnusedSnapshots } from "../../store/watching/index.ts";

/**
 * A snapshot's id is reserved in the store before it is written, so that a crash leaves no file that the store does not
 * know. Reserving this many at a time saves a commit for each file.
 */
const IDS_PER_RESERVATION = 256;
const SHARED_PREFIX_LENGTH = 4;
/**
 * How long a reservation lasts, unless the source's next turn ends it sooner. After that, a snapshot that no event uses
 * is deleted, so this is far longer than any copy takes.
 */
const RESERVED_MS = 30 * DAY_MS;
/** Reserved ids that are older than this are not used, so that no copy starts near the end of its reservation. */
const USABLE_MS = DAY_MS;

interface SnapshotWriterOptions {
  source: string;
  storage: SnapshotStorage;
  unused: UnusedSnapshots;
  clock: Clock;
  signal: AbortSignal;
}

/** Copies files into snapshots and hashes them, during one watch turn. */
export class SnapshotWriter {
  readonly #options: SnapshotWriterOptions;
  #ids: string[] = [];
  #reservedAt = 0;
  #reserving: Promise<void> | undefined;

  constructor(options: SnapshotWriterOptions) {
    this.#options = options;
  }

  async take(content: AsyncIterable<Uint8Array>, expectedSize: number): Promise<Snapshot> {
    const { storage, signal } = this.#options;
    const id = await this.#nextId();
    const hash = createHash("sha256");
    let size = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of content) {
        signal.throwIfAborted();
        hash.update(chunk);
        size += chunk.length;
        yield chunk;
      }
    }
    try {
      await storage.write(id, measured(), expectedSize, signal);
    } catch (error) {
      await this.drop({ id });
      throw error;
    }
    return { id, size, hash: hash.digest("hex") };
  }

  /**
   * Deletes a snapshot that no event uses. If that fails, its id stays reserved in the store, and upkeep deletes it
   * later.
   */
  async drop({ id }: Pick<Snapshot, "id">): Promise<void> {
    const { storage, unused } = this.#options;
    await storage
      .remove(id)
      .then(() => unused.forget([id]))
      .catch(() => {});
  }

  async #nextId(): Promise<string> {
    if (this.#options.clock.elapsed() - this.#reservedAt > USABLE_MS) this.#ids = [];
    while (true) {
      const id = this.#ids.pop();
      if (id) return id;
      this.#reserving ??= this.#reserve().finally(() => {
        this.#reserving = undefined;
      });
      await this.#reserving;
    }
  }

  async #reserve(): Promise<void> {
    const { source, unused, clock } = this.#options;
    // Ids with the same prefix share a folder and a page of the store's index, so one flush to disk serves many files.
    const prefix = randomUUID().slice(0, SHARED_PREFIX_LENGTH);
    const ids = Array.from({ length: IDS_PER_RESERVATION }, () =>
      [prefix, randomUUID().slice(SHARED_PREFIX_LENGTH)].join(""),
    );
    await unused.reserve(source, ids, RESERVED_MS);
    this.#ids = ids;
    this.#reservedAt = clock.elapsed();
  }
}
