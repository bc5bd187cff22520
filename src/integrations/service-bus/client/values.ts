// Between the values that the SDK reads and writes, and JSON.
import { ExactNumber, type Json, writeJson } from "../../../core/json.ts";

const LONG_BYTES = 8;
const GUID_BYTES = 16;

/** The SDK gives a GUID, and a number past 2^53, as bytes. Only their length tells them from other bytes. */
export function jsonOf(value: unknown): Json {
  if (value instanceof Date) return value.toJSON();
  if (Buffer.isBuffer(value)) return readBytes(value);
  if (Array.isArray(value)) return value.map(jsonOf);
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (!value) return null;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, jsonOf(item)]));
}

function readBytes(bytes: Buffer): Json {
  if (bytes.length === GUID_BYTES) return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const isLong = bytes.length === LONG_BYTES && !Number.isSafeInteger(Number(bytes.readBigInt64BE()));
  return isLong ? new ExactNumber(String(bytes.readBigInt64BE())) : bytes.toString("base64");
}

/** A property cannot hold an object or a list, and the SDK would round a large number. Those go as their JSON. */
export function propertyOf(value: Json): string | number | boolean | null {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return writeJson(value);
  return typeof value === "object" && value !== null ? writeJson(value) : value;
}
