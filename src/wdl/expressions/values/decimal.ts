// .NET's decimal: an integer of 96 bits, with the point moved left by up to 28 places.

import { ExactNumber, type Json } from "../../../core/json.ts";
import { spend } from "../budget.ts";
import { overflow, toNumeric } from "./numbers.ts";

/** The number `units` / 10^`scale`. Trailing zeros count: 1.50 is written as such. */
export interface Scaled {
  units: bigint;
  scale: number;
}

/** A flow emits a decimal as a double, so `text` is that. Only expressions see `exact`. */
export class DecimalNumber extends ExactNumber {
  readonly exact: Scaled;

  /** Rounds to what 96 bits hold. Throws a problem if the whole part alone is too large. */
  constructor(scaled: Scaled) {
    const exact = fit(scaled);
    const double = String(Number(decimalText(exact)));
    super(/[.e]/.test(double) ? double : `${double}.0`);
    this.exact = exact;
  }
}

const MAX_SCALE = 28;
const UNITS_LIMIT = 2n ** 96n;
/** Far enough past the last place that a quotient rounds as its endless digits would. */
const QUOTIENT_SCALE = 400;
const NUMBER = /^([+-]?)(?=\.?\d)(\d{0,100})(?:\.(\d{0,100}))?(?:e([+-]?\d{1,3}))?$/i;

export function readScaled(text: string): Scaled | undefined {
  const [, sign, whole, fraction = "", exponent = "0"] = NUMBER.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const units = BigInt(`${sign}${whole}${fraction}`);
  const scale = fraction.length - Number(exponent);
  return scale < 0 ? { units: units * power(-scale), scale: 0 } : { units, scale };
}

/** Any finite number, a float by its shortest digits. */
export function toScaled(value: Json): Scaled | undefined {
  return value instanceof DecimalNumber ? value.exact : readScaled(String(toNumeric(value)));
}

/** Both exactly, if they are numbers and either is a decimal. */
export function decimalPair(left: Json, right: Json): [Scaled, Scaled] | undefined {
  if (!(left instanceof DecimalNumber || right instanceof DecimalNumber)) return undefined;
  const [first, second] = [left, right].map(toScaled);
  return first && second && [first, second];
}

export function decimalText({ units, scale }: Scaled): string {
  const digits = String(magnitude(units)).padStart(scale + 1, "0");
  const unsigned = scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  return units < 0n ? `-${unsigned}` : unsigned;
}

/** For sums, differences and the like, which need the two points in one place. */
export function aligned(left: Scaled, right: Scaled, operate: (left: bigint, right: bigint) => bigint): Scaled {
  const scale = Math.max(left.scale, right.scale);
  return { units: operate(left.units * power(scale - left.scale), right.units * power(scale - right.scale)), scale };
}

export function product(left: Scaled, right: Scaled): Scaled {
  return { units: left.units * right.units, scale: left.scale + right.scale };
}

export function quotient(left: Scaled, right: Scaled): Scaled {
  const { units } = aligned(left, right, (dividend, divisor) => (dividend * power(QUOTIENT_SCALE)) / divisor);
  return trimmed(fit({ units, scale: QUOTIENT_SCALE }), Math.max(0, left.scale - right.scale));
}

/** A dividend that is smaller than its divisor comes back as it was, with no zeros added. */
export function remainder(left: Scaled, right: Scaled): Scaled {
  const isSmaller = aligned(left, right, (a, b) => magnitude(a) - magnitude(b)).units < 0n;
  return isSmaller ? left : aligned(left, right, (a, b) => a % b);
}

/** Without trailing zeros, down to `fewestPlaces`. */
export function trimmed({ units, scale }: Scaled, fewestPlaces = 0): Scaled {
  if (scale <= fewestPlaces || units % 10n !== 0n) return { units, scale };
  return trimmed({ units: units / 10n, scale: scale - 1 }, fewestPlaces);
}

function fit(scaled: Scaled): Scaled {
  for (let scale = Math.min(scaled.scale, MAX_SCALE); scale >= 0; scale--) {
    const units = divideToEven(scaled.units, power(scaled.scale - scale));
    if (magnitude(units) < UNITS_LIMIT) return { units, scale };
  }
  throw overflow("The decimal does not fit in 96 bits.", "Use a float.");
}

function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const cut = dividend / divisor;
  const twiceTheRest = magnitude(dividend % divisor) * 2n;
  const roundsAway = twiceTheRest > divisor || (twiceTheRest === divisor && cut % 2n !== 0n);
  return roundsAway ? cut + (dividend < 0n ? -1n : 1n) : cut;
}

function magnitude(integer: bigint): bigint {
  return integer < 0n ? -integer : integer;
}

function power(exponent: number): bigint {
  spend(1 + exponent / 16);
  return 10n ** BigInt(exponent);
}
