import { type Chunks, readSnapshot } from "../../clients/snapshots/read.ts";
import type { Snapshot } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import type { TargetContext } from "../../core/target.ts";
import type { FileChunkAnswer } from "./messages.ts";

interface OpenStream {
  chunks: Promise<Chunks>;
  closer: AbortController;
}

/** One attempt's streams of its file. A chunk is read only when the handler asks, so memory stays flat on both sides. */
export class FileStreams {
  readonly #snapshots: TargetContext["snapshots"];
  readonly #snapshot: Snapshot;
  readonly #streams = new Map<number, OpenStream>();

  constructor(snapshots: TargetContext["snapshots"], snapshot: Snapshot) {
    this.#snapshots = snapshots;
    this.#snapshot = snapshot;
  }

  /** Opens the first stream ahead of the handler, and says why if it cannot. */
  check(): Promise<string | undefined> {
    return this.#open(0).then(() => undefined, describeReadError);
  }

  /** Streams count from 0. The promise does not reject. */
  async next(stream: number): Promise<FileChunkAnswer> {
    try {
      const { value } = await (await this.#open(stream)).next();
      return { chunk: value ?? null };
    } catch (error) {
      return { why: describeReadError(error) };
    }
  }

  close(stream: number): void {
    this.#streams.get(stream)?.closer.abort();
    this.#streams.delete(stream);
  }

  end(): void {
    for (const stream of this.#streams.keys()) this.close(stream);
  }

  #open(number: number): Promise<Chunks> {
    let stream = this.#streams.get(number);
    if (!stream) {
      const closer = new AbortController();
      stream = { chunks: readSnapshot(this.#snapshots, this.#snapshot, closer.signal), closer };
      this.#streams.set(number, stream);
    }
    return stream.chunks;
  }
}

function describeReadError(error: unknown): string {
  return error instanceof Problem ? error.message : "The file's snapshot could not be read.";
}
