// .NET's standard formats for numbers: a letter and a precision.
import type { NumberLayout, NumberStyle } from "../cultures/culture.ts";
import { invalidValue } from "../error.ts";
import { formatCustom } from "./custom-format.ts";
import {
  type Digits,
  digitsOf,
  exponentText,
  fractionPart,
  grouped,
  isZero,
  roundToDigits,
  roundToPlaces,
  shift,
  wholePart,
} from "./digits.ts";

export interface TypedNumber {
  type: "integer" | "float" | "decimal";
  /** As JSON would write it. */
  text: string;
}

const MAX_FORMAT_LENGTH = 1_000;
const MAX_PRECISION = 99;
/** A float is first cut to the digits that it is sure to hold, which makes 2.675 round up as written. */
const FLOAT_DIGITS = 15;

/** Throws a problem if the format is not valid, or not for this type of number. */
export function formatNumber(number: TypedNumber, format: string, style: NumberStyle): string {
  if (format.length > MAX_FORMAT_LENGTH) throw badFormat(`Keep it to ${MAX_FORMAT_LENGTH} characters.`);
  const [, letter, digits] = /^([a-z])(\d+)?$/i.exec(format || "G") ?? [];
  if (letter === undefined) return formatCustom(reliableValue(number), format, style);
  const precision = digits === undefined ? undefined : Number(digits);
  if (Number(precision) > MAX_PRECISION) throw badFormat(`Ask for at most ${MAX_PRECISION} digits.`);
  return formatStandard(number, letter, precision, style);
}

function formatStandard(
  number: TypedNumber,
  letter: string,
  precision: number | undefined,
  style: NumberStyle,
): string {
  const isUpper = letter === letter.toUpperCase();
  const e = isUpper ? "E" : "e";
  switch (letter.toUpperCase()) {
    case "C":
      return fixed(reliableValue(number), precision ?? style.currencyDigits, style.currency, style);
    case "P":
      return fixed(shift(reliableValue(number), 2), precision ?? 2, style.percent, style);
    case "N":
      return fixed(reliableValue(number), precision ?? 2, signed(style), style);
    case "F":
      return fixed(reliableValue(number), precision ?? 2, signed(style), { ...style, group: "" });
    case "E":
      return scientific(significantDigits(number, (precision ?? 6) + 1), precision ?? 6, e, 3, style);
    case "G":
      return precision
        ? general(significantDigits(number, precision), precision, e, style)
        : shortest(number, e, style);
    case "R":
      return shortest(number, e, style);
    case "D":
      return String(integerOf(number, letter))
        .replace(/\d+/, (whole) => whole.padStart(precision ?? 0, "0"))
        .replace("-", style.minus);
    case "X": {
      const hex = bitsOf(number, letter).toString(16);
      return (isUpper ? hex.toUpperCase() : hex).padStart(precision ?? 0, "0");
    }
    case "B":
      return bitsOf(number, letter)
        .toString(2)
        .padStart(precision ?? 0, "0");
    default:
      throw badFormat("Use one of the letters B, C, D, E, F, G, N, P, R and X, or a pattern such as '#,##0.00'.");
  }
}

function reliableValue({ type, text }: TypedNumber): Digits {
  return digitsOf(type === "float" ? Number(text).toPrecision(FLOAT_DIGITS) : text);
}

function significantDigits(number: TypedNumber, count: number): Digits {
  if (number.type === "float" && count > FLOAT_DIGITS) return digitsOf(Number(number.text).toPrecision(count));
  return roundToDigits(reliableValue(number), count);
}

function integerOf({ type, text }: TypedNumber, letter: string): bigint {
  if (type === "integer") return BigInt(text);
  throw invalidValue(`The format ${letter} is for integers, but the number is a ${type}.`, "Use 'F0', or int() first.");
}

/** A negative integer is written in two's complement. */
function bitsOf(number: TypedNumber, letter: string): bigint {
  const integer = integerOf(number, letter);
  return integer < 0n ? BigInt.asUintN(64, integer) : integer;
}

function signed(style: NumberStyle): NumberLayout {
  return { positive: "#", negative: `${style.minus}#` };
}

function fixed(number: Digits, places: number, layout: NumberLayout, style: NumberStyle): string {
  const rounded = roundToPlaces(number, places);
  const whole = grouped(wholePart(rounded) || "0", style).join("");
  const fraction = places > 0 ? style.point + fractionPart(rounded).padEnd(places, "0") : "";
  return (rounded.isNegative ? layout.negative : layout.positive).replace("#", () => whole + fraction);
}

function scientific(number: Digits, places: number, e: string, exponentWidth: number, style: NumberStyle): string {
  const exponent = isZero(number) ? 0 : number.scale - 1;
  const mantissa = fixed(shift(number, -exponent), places, signed(style), style);
  return mantissa + e + exponentText(exponent, exponentWidth, "+", style);
}

function general(number: Digits, precision: number, e: string, style: NumberStyle): string {
  if (number.scale > precision || number.scale < -3)
    return scientific(number, number.significant.length - 1, e, 2, style);
  return fixed(number, fractionPart(number).length, signed(style), { ...style, group: "" });
}

/** The fewest digits that read back as the same number. A decimal keeps its trailing zeros. */
function shortest({ type, text }: TypedNumber, e: string, style: NumberStyle): string {
  if (type !== "float") return text.replace(".", style.point).replace("-", style.minus);
  const number = digitsOf(text);
  return general(number, Math.max(number.significant.length, FLOAT_DIGITS), e, style);
}

function badFormat(mend: string): Error {
  return invalidValue("The number format is not valid.", mend);
}
