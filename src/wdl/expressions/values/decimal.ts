// What the function decimal() gives: .NET's decimal, an integer of 96 bits with the point moved left by up to 28 places.
import { ExactNumber, type Json } from "../../../core/json.ts";
import { type Decimal, decimalOf, fractionPart, roundDecimal, writePlain } from "../../decimal.ts";
import { spend } from "../limits.ts";
import { overflow, toNumeric } from "./types.ts";

/** .NET keeps trailing zeros: 1.50 is the value 1.5 with a scale of 2. */
export interface ScaledDecimal {
  value: Decimal;
  /** How many places are written after the point. */
  scale: number;
}

const MAX_SCALE = 28;
const UNITS_LIMIT = String(2n ** 96n);
const NUMBER = /^([+-]?)(?=\.?\d)(\d{0,100})(?:\.(\d{0,100}))?(?:e([+-]?\d{1,3}))?$/i;

/**
 * Power Automate writes a decimal into JSON as a double, so the inherited `text` is that double. Expressions use
 * `exact`.
 */
export class DecimalNumber extends ExactNumber {
  readonly exact: ScaledDecimal;

  /** Rounds to what 96 bits hold. Throws a problem if the whole part alone is too large. */
  constructor(scaled: ScaledDecimal) {
    const exact = fit(scaled);
    const double = String(Number(writePlain(exact.value)));
    super(/[.e]/.test(double) ? double : `${double}.0`);
    this.exact = exact;
  }

  /** Every digit, trailing zeros included. */
  get exactText(): string {
    return writePlain(this.exact.value, this.exact.scale);
  }
}

export function readScaled(text: string): ScaledDecimal | undefined {
  const [, sign, whole, fraction = "", exponent = "0"] = NUMBER.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const value = decimalOf(sign === "-" ? -1 : 1, whole + fraction, whole.length + Number(exponent));
  return { value, scale: Math.max(0, fraction.length - Number(exponent)) };
}

/**
 * Takes any finite number. A float is converted from the digits that JavaScript prints for it, so 0.1 is exactly 0.1.
 */
export function toScaled(value: Json): ScaledDecimal | undefined {
  return value instanceof DecimalNumber ? value.exact : readScaled(String(toNumeric(value)));
}

/** Undefined unless both values are numbers and at least one is a decimal. */
export function decimalPair(left: Json, right: Json): [ScaledDecimal, ScaledDecimal] | undefined {
  if (!(left instanceof DecimalNumber || right instanceof DecimalNumber)) return undefined;
  const [first, second] = [left, right].map(toScaled);
  return first && second && [first, second];
}

/** Aligns the points of two decimals and applies an operation on integers, as a sum or a difference needs. */
export function aligned(left: ScaledDecimal, right: ScaledDecimal, operate: (left: bigint, right: bigint) => bigint) {
  const scale = Math.max(left.scale, right.scale);
  return fromUnits(operate(unitsOf(left, scale), unitsOf(right, scale)), scale);
}

export function product(left: ScaledDecimal, right: ScaledDecimal): ScaledDecimal {
  return fromUnits(unitsOf(left) * unitsOf(right), left.scale + right.scale);
}

/**
 * As in .NET, a quotient has no trailing zeros, except that its scale is at least the dividend's minus the divisor's.
 */
export function quotient(left: ScaledDecimal, right: ScaledDecimal): ScaledDecimal {
  const scale = Math.max(left.scale, right.scale);
  const [dividend, divisor] = [unitsOf(left, scale + MAX_SCALE + 1), unitsOf(right, scale)];
  // An extra digit is appended, not zero if there is a remainder, so that a quotient just above a half is not rounded
  // as an exact half.
  const lastDigit = dividend % divisor === 0n ? 0n : BigInt(left.value.sign * right.value.sign);
  const { value } = fit(fromUnits((dividend / divisor) * 10n + lastDigit, MAX_SCALE + 2));
  return { value, scale: Math.max(fractionPart(value).length, left.scale - right.scale) };
}

/** A dividend that is smaller than its divisor comes back unchanged, with no zeros added. */
export function remainder(left: ScaledDecimal, right: ScaledDecimal): ScaledDecimal {
  const isSmaller = aligned(left, right, (a, b) => a / b).value.sign === 0;
  return isSmaller ? left : aligned(left, right, (a, b) => a % b);
}

/** Rounds away places after the point until the digits fit in 96 bits. */
function fit(scaled: ScaledDecimal): ScaledDecimal {
  const room = UNITS_LIMIT.length - scaled.value.magnitude;
  for (let scale = Math.min(scaled.scale, MAX_SCALE, room); scale >= 0; scale--) {
    const value = roundDecimal(scaled.value, scale, "to-even");
    const length = value.magnitude + scale;
    const fits = length < UNITS_LIMIT.length || (length === UNITS_LIMIT.length && value.digits < UNITS_LIMIT);
    if (fits) return { value, scale };
  }
  throw overflow("The decimal does not fit in 96 bits.", "Use a float.");
}

/** The value × 10^`places`, as an integer. `places` must be at least the decimal's scale. */
function unitsOf({ value: { sign, digits, magnitude }, scale }: ScaledDecimal, places = scale): bigint {
  const length = magnitude + places;
  spend(1 + length / 16);
  return BigInt(sign) * BigInt(digits.padEnd(length, "0"));
}

function fromUnits(units: bigint, scale: number): ScaledDecimal {
  const digits = String(units < 0n ? -units : units);
  return { value: decimalOf(units < 0n ? -1 : 1, digits, digits.length - scale), scale };
}
