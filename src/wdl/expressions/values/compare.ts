import { ExactNumber, isJsonObject, type Json, type JsonObject, member } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { spend, stepsIn } from "../budget.ts";
import { aligned, DecimalNumber, decimalPair, decimalText, toScaled, trimmed } from "./decimal.ts";
import { type Numeric, toNumeric } from "./numbers.ts";
import { describeType } from "./types.ts";

/** A float or a number of many digits is compared by way of its decimal digits. */
const STEPS_PER_SLOW_NUMBER = 10;
const SMALLEST_WITHOUT_EXPONENT = 1e-6;

/** Deep equality, in which `1` equals `1.0`, the order of keys does not count, and text is never coerced. */
export function areEqual(left: Json, right: Json): boolean {
  spend(typeof left === "string" && typeof right === "string" && left.length === right.length ? stepsIn(left) : 1);
  if (left === right) return true;
  if (Array.isArray(left)) return Array.isArray(right) && haveEqualItems(left, right);
  if (isJsonObject(left)) return isJsonObject(right) && haveEqualMembers(left, right);
  if (!(left instanceof ExactNumber || right instanceof ExactNumber)) return false;
  return !Array.isArray(right) && !isJsonObject(right) && identity(left) === identity(right);
}

function haveEqualItems(left: Json[], right: Json[]): boolean {
  return left.length === right.length && left.every((item, index) => areEqual(item, right[index] ?? null));
}

function haveEqualMembers(left: JsonObject, right: JsonObject): boolean {
  const [keys, otherKeys] = [Object.keys(left), Object.keys(right)];
  spend(keys.length + otherKeys.length);
  return keys.length === otherKeys.length && keys.every((key) => hasEqualMember(right, key, left[key] ?? null));
}

export function hasEqualMember(object: JsonObject, key: string, value: Json): boolean {
  const own = member(object, key);
  return own !== undefined && areEqual(own, value);
}

/** Text that two values share exactly when they are equal. It keeps searches and set operations linear. */
export function identity(value: Json): string {
  if (typeof value === "string") return `"${value.length}:${value}`;
  if (Number.isSafeInteger(value)) return String(value);
  if (Array.isArray(value)) return `[${joined(value.map(identity))}]`;
  if (isJsonObject(value)) {
    const keys = Object.keys(value).sort();
    return `{${joined(keys.map((key) => `${identity(key)}:${identity(value[key] ?? null)}`))}}`;
  }
  const number = toNumeric(value);
  if (number === undefined) return String(value);
  if (typeof number === "bigint") return String(number);
  if (Number.isInteger(number) && !(value instanceof DecimalNumber)) return String(BigInt(number));
  // These are the digits that the decimal would have, found sooner.
  if (typeof value === "number" && Math.abs(value) >= SMALLEST_WITHOUT_EXPONENT) return String(value);
  spend(STEPS_PER_SLOW_NUMBER);
  const scaled = toScaled(value);
  return scaled ? decimalText(trimmed(scaled)) : String(number);
}

/** Each level of a value copies the text of those below it. */
function joined(identities: string[]): string {
  const text = identities.join();
  spend(stepsIn(text));
  return text;
}

/** Negative, zero or positive. Only two numbers or two strings have an order; anything else throws a problem. */
export function compare(left: Json, right: Json): number {
  if (typeof left === "number" && typeof right === "number") return order(left, right);
  if (typeof left === "string" && typeof right === "string") return order(left, right);
  spend(STEPS_PER_SLOW_NUMBER);
  const decimals = decimalPair(left, right);
  if (decimals) return order(aligned(...decimals, (a, b) => a - b).units, 0n);
  const leftNumber = toNumeric(left);
  const rightNumber = toNumeric(right);
  if (leftNumber !== undefined && rightNumber !== undefined) return order(leftNumber, rightNumber);
  throw new Problem({
    code: "wrong-type",
    problem: `It cannot compare ${describeType(left)} with ${describeType(right)}.`,
    mend: "Give it two numbers or two strings: convert with int(), float() or string(), and coalesce() a null.",
  });
}

function order<Value extends string | Numeric>(left: Value, right: Value): number {
  return Number(left > right) - Number(left < right);
}
