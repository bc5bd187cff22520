import { readGuid } from "../../core/guid.ts";
import type { Json } from "../../core/json.ts";
import { ExpressionError } from "../expressions/error.ts";
import { excerpt } from "../expressions/syntax/quote.ts";
import { toLower } from "../expressions/values/text.ts";
import { describeType } from "../expressions/values/types.ts";
import { compareDecimals, type Decimal, readDecimal, toDecimal } from "../rows/decimal.ts";
import { readInstant } from "../rows/instant.ts";
import type { FilterFunction, FilterOperator, Operand, Test } from "./tree.ts";

const HOLDS: Record<FilterOperator, (order: number) => boolean> = {
  eq: (order) => order === 0,
  ne: (order) => order !== 0,
  gt: (order) => order > 0,
  ge: (order) => order >= 0,
  lt: (order) => order < 0,
  le: (order) => order <= 0,
};

const FINDS: Record<FilterFunction, (text: string, part: string) => boolean> = {
  contains: (text, part) => text.includes(part),
  startswith: (text, part) => text.startsWith(part),
  endswith: (text, part) => text.endsWith(part),
};

/** Throws an `ExpressionError` for values that cannot be compared. Called false, they would drop events unnoticed. */
export function passes(test: Test, left: Json, right: Json): boolean {
  const { name } = test;
  if (left === null || right === null) return (name === "eq" && left === right) || (name === "ne" && left !== right);

  if (isFunction(name)) {
    if (typeof left === "string" && typeof right === "string") return FINDS[name](toLower(left), toLower(right));
  } else {
    const order = orderOf(test, left, right);
    if (order !== undefined) return HOLDS[name](order);
  }
  throw new ExpressionError(test.start, {
    code: "wrong-type",
    problem: `${excerpt(test.source)} cannot compare ${kindOf(test.left, left)} with ${kindOf(test.right, right)}.`,
    mend: "Put only text in quotes, and compare GUIDs and booleans only by eq and ne.",
  });
}

function isFunction(name: Test["name"]): name is FilterFunction {
  return name in FINDS;
}

/** JSON carries GUIDs, times and often Int64s as strings, so a literal says what the other side is to be read as. */
function orderOf(test: Test, left: Json, right: Json): number | undefined {
  const has = (kind: Operand["kind"]) => test.left.kind === kind || test.right.kind === kind;
  const by = <Value>(read: (value: Json) => Value | undefined, order: (left: Value, right: Value) => number) => {
    const [first, second] = [read(left), read(right)];
    return first === undefined || second === undefined ? undefined : order(first, second);
  };
  const isEquality = test.name === "eq" || test.name === "ne";

  if (has("number")) return by(asDecimal, compareDecimals);
  if (has("time")) return by(fromText(readInstant), natural);
  if (has("guid")) return isEquality ? by(fromText(readGuid), natural) : undefined;
  if (typeof left === "boolean" && typeof right === "boolean") return isEquality ? Number(left !== right) : undefined;
  return by(toDecimal, compareDecimals) ?? by(fromText(readInstant), natural) ?? by(fromText(toLower), natural);
}

function asDecimal(value: Json): Decimal | undefined {
  return typeof value === "string" ? readDecimal(value) : toDecimal(value);
}

function fromText<Value>(read: (text: string) => Value): (value: Json) => Value | undefined {
  return (value) => (typeof value === "string" ? read(value) : undefined);
}

function natural<Value extends string | bigint>(left: Value, right: Value): number {
  return Number(left > right) - Number(left < right);
}

function kindOf({ kind }: Operand, value: Json): string {
  if (kind === "guid") return "a GUID";
  return kind === "time" ? "a time" : describeType(value);
}
