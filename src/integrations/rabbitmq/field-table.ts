// Converts between JSON and AMQP's field tables, which hold a message's headers.
import { ExactNumber, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";

/** amqplib gives a value's AMQP type under this key. */
const TYPE = "!";
const MAX_DEPTH = 32;
const LONG_LIMIT = 2n ** 63n;

type TypedValue =
  | { [TYPE]: "timestamp"; value: number }
  | { [TYPE]: "decimal"; value: { digits: number; places: number } }
  | { [TYPE]: "table"; value: object };

/** `omitted` names the fields that cannot be read exactly, as when amqplib has rounded a whole number above 2^53. */
export function readTable(table: object): { fields: JsonObject; omitted: string[] } {
  const fields: [string, Json][] = [];
  const omitted: string[] = [];
  for (const [name, value] of Object.entries(table)) {
    try {
      fields.push([name, readValue(value, 0)]);
    } catch (error) {
      if (!(error instanceof InexactValue)) throw error;
      omitted.push(name);
    }
  }
  return { fields: Object.fromEntries(fields), omitted };
}

export function writeTable(fields: JsonObject): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, writeValue(value)]));
}

/** An ISO time from seconds since 1970. Undefined past the year 9999, as when a sender has given milliseconds. */
export function readTime(seconds: number): string | undefined {
  return seconds < Date.UTC(10_000) / 1_000 ? new Date(seconds * 1_000).toISOString() : undefined;
}

function readValue(value: unknown, depth: number): Json {
  if (depth > MAX_DEPTH) throw new InexactValue();
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (typeof value !== "object") throw new InexactValue();
  if (Buffer.isBuffer(value)) return value.toString("base64");
  if (Array.isArray(value)) return value.map((item) => readValue(item, depth + 1));
  return TYPE in value ? readTyped(value as TypedValue, depth) : readFields(value, depth);
}

function readTyped(typed: TypedValue, depth: number): Json {
  switch (typed[TYPE]) {
    case "timestamp":
      return readTime(typed.value) ?? readValue(typed.value, depth);
    case "decimal":
      return Number(`${typed.value.digits}e-${typed.value.places}`);
    case "table":
      return readFields(typed.value, depth);
  }
}

function readFields(table: object, depth: number): JsonObject {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, readValue(value, depth + 1)]));
}

function writeValue(value: Json): unknown {
  if (value instanceof ExactNumber) return writeExact(value.text);
  if (Array.isArray(value)) return value.map(writeValue);
  return isJsonObject(value) ? { [TYPE]: "table", value: writeTable(value) } : value;
}

/** Writes a number that JavaScript would round: as a 64-bit integer if it is one, and otherwise as text. */
function writeExact(text: string): unknown {
  const isLong = /^-?\d{1,19}$/.test(text) && BigInt(text) >= -LONG_LIMIT && BigInt(text) < LONG_LIMIT;
  return isLong ? { [TYPE]: "long", value: BigInt(text) } : text;
}

class InexactValue extends Error {}
