import { buffer } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { ByteRange } from "../../../../core/file.ts";

export const WINDOW_BYTES = 2 ** 18;
/** Reading bytes that are in memory never yields to the event loop, so a yield is forced after this many reads. */
const READS_PER_YIELD = 10_000;
/** The bytes that may follow a format's end: zeros, white space, and the end-of-file character of DOS. */
const PADDING = new Set(Buffer.from("\0\t\n\f\r \x1a"));

/** Whether a file has reached its format's end: `unknown` if the format has no end mark, or may go on after one. */
export type Completeness = "whole" | "unfinished" | "unknown";

/** A file's bytes, read at any position. Only one stretch of the file, the window, is in memory at a time. */
export class RandomAccessFile {
  readonly size: number;
  readonly #read: (range: ByteRange) => Promise<AsyncIterable<Uint8Array>>;
  #window: { start: number; bytes: Buffer };
  #reads = 0;

  /** `head` is the start of the file, which for most files is all of it. */
  constructor(head: Buffer, size: number, read: (range: ByteRange) => Promise<AsyncIterable<Uint8Array>>) {
    this.size = size;
    this.#read = read;
    this.#window = { start: 0, bytes: head };
  }

  /** Gives fewer bytes only at the file's end. */
  async at(start: number, length: number): Promise<Buffer> {
    if (++this.#reads % READS_PER_YIELD === 0) await nextTurn();
    const end = Math.min(start + length, this.size);
    if (start >= end) return Buffer.alloc(0);
    if (start < this.#window.start || end > this.#window.start + this.#window.bytes.length) {
      const last = Math.min(Math.max(end, start + WINDOW_BYTES), this.size) - 1;
      this.#window = { start, bytes: await buffer(await this.#read({ start, end: last })) };
    }
    return this.#window.bytes.subarray(start - this.#window.start, end - this.#window.start);
  }

  async *chunks(): AsyncGenerator<Buffer> {
    for (let start = 0; start < this.size; start += WINDOW_BYTES) yield await this.at(start, WINDOW_BYTES);
  }

  /** The position after the last byte that is not padding. */
  async unpaddedSize(): Promise<number> {
    for (let end = this.size; end > 0; end -= WINDOW_BYTES) {
      const start = Math.max(0, end - WINDOW_BYTES);
      const bytes = await this.at(start, end - start);
      const last = isZeros(bytes) ? -1 : bytes.findLastIndex((byte) => !PADDING.has(byte));
      if (last !== -1) return start + last + 1;
    }
    return 0;
  }

  /** A file that was created at its full size ends in zeros until its writer has filled it. */
  async endsInZeros(length: number): Promise<boolean> {
    return this.size >= length && isZeros(await this.at(this.size - length, length));
  }

  /** Judges a file whose end mark ends at `position`. If more than padding follows, nothing tells where that ends. */
  async judgeByEndMark(position: number): Promise<Completeness> {
    if (position > this.size) return "unfinished";
    return position >= (await this.unpaddedSize()) ? "whole" : "unknown";
  }

  /**
   * Judges a file whose header states its size. A writer can reserve that size first, so final zeros leave it unknown.
   */
  async judgeByStatedSize(size: number): Promise<Completeness> {
    const completeness = await this.judgeByEndMark(size);
    return completeness === "whole" && (await this.endsInZeros(512)) ? "unknown" : completeness;
  }
}

function isZeros(bytes: Buffer): boolean {
  return bytes.equals(Buffer.alloc(bytes.length));
}
