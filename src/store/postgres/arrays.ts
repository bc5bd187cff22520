// Sends one column of many rows as a single parameter, in PostgreSQL's binary array format. Neither side escapes or
// parses text.
import type { ColumnDefinition } from "../schema/index.ts";

type ArrayValue = string | number | Uint8Array | null | undefined;

export const ARRAY_TYPES = {
  integer: { name: "bigint[]", element: 20 },
  real: { name: "float8[]", element: 701 },
  text: { name: "text[]", element: 25 },
  bytes: { name: "bytea[]", element: 17 },
} satisfies Record<ColumnDefinition["type"], { name: string; element: number }>;

/** The most bytes of UTF-8 that one UTF-16 code unit needs. */
const BYTES_PER_UNIT = 3;
const SHORT_TEXT = 64;
const DEFAULT_BUFFER_BYTES = 256 * 2 ** 10;

/** Writes arrays one after another into one buffer, since a commit has dozens and making a buffer takes long. */
export class ArrayWriter {
  #buffer = Buffer.allocUnsafe(DEFAULT_BUFFER_BYTES);
  #view = viewOf(this.#buffer);
  #start = 0;
  #end = 0;

  /** Starts again at the beginning of the buffer. The arrays returned so far must no longer be in use. */
  reset(): void {
    this.#end = 0;
    if (this.#buffer.length > DEFAULT_BUFFER_BYTES) this.#replaceBuffer(DEFAULT_BUFFER_BYTES);
  }

  /**
   * Encodes each row's value of `column`. Nulls at the end are left off, since `unnest` pads a short array with nulls.
   */
  write(type: ColumnDefinition["type"], rows: readonly object[], column: string | number): Buffer {
    this.#start = this.#end;
    this.#makeRoom(20);
    const values = rows.map((row) => (row as Record<string | number, ArrayValue>)[column] ?? null);
    while (values.at(-1) === null) values.pop();
    // The header: one dimension; it may hold nulls; the elements' type; their number; and the index of the first.
    for (const field of [1, 1, ARRAY_TYPES[type].element, values.length, 1]) this.#writeInteger(field);
    for (const value of values) this.#writeValue(type, value);
    return this.#buffer.subarray(this.#start, this.#end);
  }

  /** Each value follows its length, which is -1 for null. */
  #writeValue(type: ColumnDefinition["type"], value: ArrayValue): void {
    if (value === null || value === undefined) {
      this.#makeRoom(4);
      this.#writeInteger(-1);
    } else if (typeof value === "number") {
      this.#makeRoom(12);
      this.#writeInteger(8);
      if (type === "real") this.#view.setFloat64(this.#end, value);
      else {
        this.#view.setInt32(this.#end, Math.floor(value / 2 ** 32));
        this.#view.setUint32(this.#end + 4, value >>> 0);
      }
      this.#end += 8;
    } else if (typeof value === "string") {
      this.#makeRoom(4 + value.length * BYTES_PER_UNIT);
      const length = writeText(this.#buffer, value, this.#end + 4);
      this.#writeInteger(length);
      this.#end += length;
    } else {
      this.#makeRoom(4 + value.length);
      this.#writeInteger(value.length);
      this.#buffer.set(value, this.#end);
      this.#end += value.length;
    }
  }

  #writeInteger(value: number): void {
    this.#view.setInt32(this.#end, value);
    this.#end += 4;
  }

  /** If the buffer is full, moves the array being written to a larger one. Finished arrays stay in the old buffer. */
  #makeRoom(bytes: number): void {
    if (this.#end + bytes <= this.#buffer.length) return;
    const begun = this.#buffer.subarray(this.#start, this.#end);
    this.#replaceBuffer(Math.max(DEFAULT_BUFFER_BYTES, 2 * begun.length + bytes));
    this.#start = 0;
    this.#end = begun.copy(this.#buffer);
  }

  #replaceBuffer(size: number): void {
    this.#buffer = Buffer.allocUnsafe(size);
    this.#view = viewOf(this.#buffer);
  }
}

/** Gives the number of bytes. Most values are short names in ASCII, which a loop copies faster than a call into Node. */
function writeText(buffer: Buffer, text: string, start: number): number {
  let index = 0;
  for (; index < text.length && text.length <= SHORT_TEXT; index++) {
    const code = text.charCodeAt(index);
    if (code === 0 || code > 127) break;
    buffer[start + index] = code;
  }
  // PostgreSQL's text cannot hold NUL. Names never contain it, but the excerpt of a reply may.
  return index === text.length ? index : buffer.write(text.replaceAll("\0", "\ufffd"), start);
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}
