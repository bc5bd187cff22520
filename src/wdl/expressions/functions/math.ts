import type { Json } from "../../../core/json.ts";
import type { ExpressionScope } from "../scope.ts";
import { compare } from "../values/compare.ts";
import {
  aligned,
  DecimalNumber,
  decimalPair,
  product,
  quotient,
  remainder,
  type ScaledDecimal,
} from "../values/decimal.ts";
import { fromNumeric, toNumeric } from "../values/types.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

interface Arithmetic {
  integers(left: bigint, right: bigint): bigint;
  floats(left: number, right: number): number;
  /** If left out, `integers` is applied to the two decimals' digits, with their points aligned. */
  decimals?(left: ScaledDecimal, right: ScaledDecimal): ScaledDecimal;
}

export const math: FunctionFamily = {
  "add(left, right)": (call) => calculate(call, { integers: (a, b) => a + b, floats: (a, b) => a + b }),
  "sub(left, right)": (call) => calculate(call, { integers: (a, b) => a - b, floats: (a, b) => a - b }),
  "mul(left, right)": (call) =>
    calculate(call, { integers: (a, b) => a * b, floats: (a, b) => a * b, decimals: product }),
  "div(dividend, divisor)": (call) =>
    divide(call, { integers: (a, b) => a / b, floats: (a, b) => a / b, decimals: quotient }),
  "mod(dividend, divisor)": (call) =>
    divide(call, { integers: (a, b) => a % b, floats: (a, b) => a % b, decimals: remainder }),
  "pow(base, exponent)": (call) => fromNumeric(Number(call.number(0)) ** Number(call.number(1))),
  "min(numbers…)": (call) => numbers(call).reduce((smallest, next) => (compare(next, smallest) < 0 ? next : smallest)),
  "max(numbers…)": (call) => numbers(call).reduce((largest, next) => (compare(next, largest) > 0 ? next : largest)),
};

export const random: FunctionFamily = {
  "guid(format?)": guid,
  "rand(min, max)": rand,
};

/** Each `#` takes the next hexadecimal digit. */
const GUID_LAYOUTS = new Map([
  ["N", "################################"],
  ["D", "########-####-####-####-############"],
  ["B", "{########-####-####-####-############}"],
  ["P", "(########-####-####-####-############)"],
  ["X", "{0x########,0x####,0x####,{0x##,0x##,0x##,0x##,0x##,0x##,0x##,0x##}}"],
]);

/** Two integers give an integer. If either operand is a decimal, so is the result. Otherwise the result is a float. */
function calculate(call: Invocation, { integers, floats, decimals }: Arithmetic): Json {
  const left = call.number(0);
  const right = call.number(1);
  const pair = decimalPair(call.value(0), call.value(1));
  if (pair) return new DecimalNumber(decimals?.(...pair) ?? aligned(...pair, integers));
  const areIntegers = typeof left === "bigint" && typeof right === "bigint";
  return fromNumeric(areIntegers ? integers(left, right) : floats(Number(left), Number(right)));
}

function divide(call: Invocation, operation: Arithmetic): Json {
  if (Number(call.number(1)) === 0) throw call.invalid(1, "a number other than zero");
  return calculate(call, operation);
}

/** The arguments or, if the only argument is an array, its items. */
function numbers(call: Invocation): Json[] {
  const first = call.value(0);
  if (Array.isArray(first) && !call.has(1)) {
    if (first.length > 0 && first.every(isNumber)) return first;
    throw call.invalid(0, "an array of one or more numbers");
  }
  const values = call.values();
  const wrongIndex = values.findIndex((value) => !isNumber(value));
  if (wrongIndex !== -1) throw call.wrongType(wrongIndex, "a number");
  return values;
}

function isNumber(value: Json): boolean {
  return toNumeric(value) !== undefined;
}

function guid(call: Invocation): string {
  const layout = GUID_LAYOUTS.get(call.has(0) ? call.string(0).toUpperCase() : "D");
  if (!layout) throw call.invalid(0, "'N', 'D', 'B', 'P' or 'X'");
  const digits = uuid(call.scope).replaceAll("-", "");
  let next = 0;
  return layout.replaceAll("#", () => digits.charAt(next++));
}

/**
 * A version 4 UUID, from the scope's seeded random numbers if it has them. `x` is any hex digit, and `y` is 8, 9, a or
 * b.
 */
function uuid(scope: ExpressionScope): string {
  const draw = scope.random?.bind(scope);
  if (!draw) return crypto.randomUUID();
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (placeholder) =>
    Math.floor(placeholder === "x" ? draw() * 16 : 8 + draw() * 4).toString(16),
  );
}

function rand(call: Invocation): Json {
  const min = call.integer(0);
  const max = call.integer(1);
  if (max <= min) throw call.invalid(1, "above the minimum");
  return fromNumeric(BigInt(min) + BigInt(Math.floor((call.scope.random?.() ?? Math.random()) * (max - min))));
}
