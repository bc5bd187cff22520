/** A connection takes this much without waiting, so nothing of a shorter body can be held back. */
const TAKEN_AT_ONCE_BYTES = 8 * 2 ** 10;

/** A request's body that is read only as fast as the connection takes it. Send it with its `Content-Length`. */
export class Upload {
  readonly length: number;
  /** How much has been handed to the connection. While that is less than all, the other side cannot have it all. */
  sent = 0;
  /** What its source threw, if that ended the request. */
  failure: unknown;
  readonly #chunks: AsyncIterable<Uint8Array>;

  constructor(chunks: AsyncIterable<Uint8Array>, length: number) {
    this.#chunks = chunks;
    this.length = length;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    try {
      for await (const chunk of this.#chunks) {
        // The last byte goes alone, once the rest has drained. If a reply comes before that, undici drops what is left.
        const isLast = this.length > TAKEN_AT_ONCE_BYTES && this.sent + chunk.length === this.length;
        for (const part of isLast ? [chunk.subarray(0, -1), chunk.subarray(-1)] : [chunk]) {
          this.sent += part.length;
          yield part;
        }
      }
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }
}
