// A column of many rows as one parameter, in PostgreSQL's binary form of an array. Neither side escapes or parses text.
import type { Column } from "../schema/index.ts";

export type Value = string | number | Uint8Array | null | undefined;

export const ARRAY_TYPES = {
  integer: { name: "bigint[]", element: 20 },
  real: { name: "float8[]", element: 701 },
  text: { name: "text[]", element: 25 },
  bytes: { name: "bytea[]", element: 17 },
} satisfies Record<Column["type"], { name: string; element: number }>;

const HEADER_BYTES = 20;
/** The most bytes of UTF-8 for one unit of a string. */
const BYTES_PER_UNIT = 3;

export function encodeArray(type: Column["type"], values: Value[]): Buffer {
  let size = HEADER_BYTES;
  for (const value of values) {
    size +=
      4 +
      (typeof value === "string"
        ? value.length * BYTES_PER_UNIT
        : typeof value === "number"
          ? 8
          : (value?.length ?? 0));
  }
  const array = Buffer.allocUnsafe(size);
  let end = 0;
  // One dimension, which may hold nulls; the type of its elements; their number; and the index of the first.
  for (const field of [1, 1, ARRAY_TYPES[type].element, values.length, 1]) end = array.writeInt32BE(field, end);
  for (const value of values) {
    const length = writeValue(array, end + 4, type, value);
    end = array.writeInt32BE(length, end) + Math.max(0, length);
  }
  return array.subarray(0, end);
}

/** Gives the value's length, which is -1 for null. */
function writeValue(array: Buffer, at: number, type: Column["type"], value: Value): number {
  if (value === null || value === undefined) return -1;
  // PostgreSQL's text holds no NUL. Names are free of it; a reply's excerpt may not be.
  if (typeof value === "string")
    return array.write(value.includes("\0") ? value.replaceAll("\0", "\ufffd") : value, at);
  if (typeof value !== "number") {
    array.set(value, at);
    return value.length;
  }
  if (type === "real") return array.writeDoubleBE(value, at) - at;
  const high = Math.floor(value / 2 ** 32);
  return array.writeUInt32BE(value - high * 2 ** 32, array.writeInt32BE(high, at)) - at;
}
