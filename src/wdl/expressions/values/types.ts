// The types of WDL's values, and how JSON holds its integers and floats.
import { ExactNumber, type Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";

export type TypeName = "null" | "boolean" | "integer" | "float" | "string" | "array" | "object";

/** A number ready for arithmetic: a `bigint` is a WDL integer, and a `number` is a float even when it is whole. */
export type Numeric = bigint | number;

// Matches integers beyond Int64, so that unsigned and 128-bit ids compare by all their digits. The length is limited
// because BigInt is slow to read the megabytes of digits that a payload could hold.
const INTEGER = /^-?\d{1,100}$/;

export function typeName(value: Json): TypeName {
  if (value === null) return "null";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "string") return "string";
  if (Array.isArray(value)) return "array";
  const number = toNumeric(value);
  if (number === undefined) return "object";
  return typeof number === "bigint" ? "integer" : "float";
}

/** The type as it reads in a sentence: "null", "a string", "an array". */
export function describeType(value: Json): string {
  const name = typeName(value);
  if (name === "null") return name;
  return `${/^[aio]/.test(name) ? "an" : "a"} ${name}`;
}

export function toNumeric(value: Json): Numeric | undefined {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (value instanceof ExactNumber) return INTEGER.test(value.text) ? BigInt(value.text) : Number(value.text);
  return undefined;
}

/** Throws a problem if the number does not fit its type. */
export function fromNumeric(number: Numeric): Json {
  return typeof number === "bigint" ? fromInteger(number) : fromFloat(number);
}

export function fitsInt64(integer: bigint): boolean {
  return BigInt.asIntN(64, integer) === integer;
}

function fromInteger(integer: bigint): Json {
  if (!fitsInt64(integer)) throw overflow("The integer does not fit in 64 bits.", "Use a float or a string.");
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : new ExactNumber(String(integer));
}

function fromFloat(float: number): Json {
  if (!Number.isFinite(float)) throw overflow("The float is infinite or not a number.", "Check the operands.");
  if (!Number.isInteger(float)) return float;
  const text = String(float);
  return new ExactNumber(text.includes("e") ? text : `${text}.0`);
}

export function overflow(problem: string, mend: string): Problem {
  return new Problem({ code: "overflow", problem, mend });
}
