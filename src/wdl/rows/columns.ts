// Reads the columns of a row, and gives their values a spelling by which they can be compared.
import { isJsonObject, type Json, member } from "../../core/json.ts";
import { toDecimal, writeDecimal } from "../decimal.ts";
import type { ExpressionScope } from "../expressions/scope.ts";
import { property } from "../expressions/values/properties.ts";

/** The row is the event's body. Throws a problem if the body cannot be read. */
export function rowOf(scope: ExpressionScope): Json {
  return member(scope.triggerOutputs, "body") ?? null;
}

/**
 * Finds a column as the expression `?['owner/id']` does: in any letter case, first as one name and then as a path. A
 * path through a null, such as a cleared lookup column, gives null. Undefined if the row does not have the column.
 */
export function columnOf(row: Json, name: string): Json | undefined {
  if (!isJsonObject(row)) return undefined;
  const value = property(row, name);
  return value === undefined && name.includes("/")
    ? name.split("/").reduce<Json | undefined>(memberOnPath, row)
    : value;
}

/**
 * JSON text that is the same for equal values: keys are sorted, and each number has one spelling, with all of its
 * digits. `writePart` writes each item of an array and each value of an object.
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

function memberOnPath(value: Json | undefined, name: string): Json | undefined {
  if (value === null) return null;
  return isJsonObject(value) ? property(value, name) : undefined;
}
