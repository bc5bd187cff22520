// Converts between Onceflow's exact JSON and the plain values that a user's code works with, where a large whole number
// is a bigint.
import { randomUUID } from "node:crypto";
import type { Json as Value } from "../../core/handler.ts";
import { ExactNumber, isJsonObject, type Json } from "../../core/json.ts";

const WHOLE_NUMBER = /^-?\d+$/;
/** Marks a bigint while it passes through `JSON.stringify` as a string. No payload can guess this random text. */
const BIGINT_MARK = randomUUID();
const MARKED_BIGINT = new RegExp(`"${BIGINT_MARK}(-?\\d+)"`, "g");

export function toPlainValue(json: Json): Value {
  if (json instanceof ExactNumber) return toNumber(json.text);
  if (typeof json === "number") return toNumber(String(json));
  if (Array.isArray(json)) return json.map(toPlainValue);
  if (!isJsonObject(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, toPlainValue(item)]));
}

/** As `JSON.stringify`, but a bigint is written as its digits and `undefined` as null. Throws on a cycle. */
export function writePlainValue(value: unknown): string {
  const text = JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? BIGINT_MARK + item : item)) ?? "null";
  return text.replace(MARKED_BIGINT, "$1");
}

function toNumber(text: string): number | bigint {
  const number = Number(text);
  return Number.isSafeInteger(number) || !WHOLE_NUMBER.test(text) ? number : BigInt(text);
}
