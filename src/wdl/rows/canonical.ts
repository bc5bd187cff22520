import { isJsonObject, type Json } from "../../core/json.ts";
import { toDecimal, writeDecimal } from "./decimal.ts";

/**
 * JSON that equal values share: keys are sorted, and a number has one spelling, with all of its digits.
 * `writePart` writes each item of an array and each value of an object.
 */
export function canonicalJson(value: Json, writePart: (part: Json) => string = canonicalJson): string {
  if (Array.isArray(value)) return `[${value.map((item) => writePart(item)).join()}]`;
  if (isJsonObject(value)) {
    const members = Object.keys(value).map((key) => `${JSON.stringify(key)}:${writePart(value[key] ?? null)}`);
    return `{${members.sort().join()}}`;
  }
  const number = Number.isSafeInteger(value) ? undefined : toDecimal(value);
  return number ? writeDecimal(number) : JSON.stringify(value);
}
