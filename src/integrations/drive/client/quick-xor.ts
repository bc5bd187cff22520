const BITS = 160;
const BYTES = BITS / 8;
const SHIFT = 11;

/**
 * The only hash that OneDrive for Business and SharePoint give. Byte n of the content is XORed into a ring of 160 bits
 * at bit 11n, and the length into its last 64. It shows a copy that is damaged, but two contents can easily share it.
 */
export class QuickXor {
  /** Bytes that are 160 apart land on the same bits, so they are joined first and shifted once. */
  readonly #columns = new Uint8Array(BITS);
  #length = 0;

  update(chunk: Uint8Array): this {
    const columns = this.#columns;
    let column = this.#length % BITS;
    for (let index = 0; index < chunk.length; index++) {
      columns[column] = (columns[column] ?? 0) ^ (chunk[index] ?? 0);
      if (++column === BITS) column = 0;
    }
    this.#length += chunk.length;
    return this;
  }

  /** In Base64, as Graph writes it. */
  digest(): string {
    const ring = Buffer.alloc(BYTES);
    ring.writeBigUInt64LE(BigInt(this.#length), BYTES - 8);
    const mix = (at: number, bits: number) => ring.writeUInt8(ring.readUInt8(at) ^ (bits & 0xff), at);
    for (const [column, byte] of this.#columns.entries()) {
      const bit = (column * SHIFT) % BITS;
      const shifted = byte << (bit % 8);
      mix(bit >> 3, shifted);
      mix(((bit >> 3) + 1) % BYTES, shifted >> 8);
    }
    return ring.toString("base64");
  }
}
