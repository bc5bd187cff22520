import type { NumberStyle } from "../cultures/culture.ts";
import {
  type Digits,
  exponentText,
  fractionPart,
  grouped,
  isZero,
  roundToDigits,
  roundToPlaces,
  shift,
  wholePart,
} from "./digits.ts";
import { type FormatSection, isExponent, readSections } from "./picture.ts";

const MAX_EXPONENT_WIDTH = 10;

/** .NET's custom formats, in which any text is valid. A number that rounds to zero is written as zero is. */
export function formatCustom(number: Digits, format: string, style: NumberStyle): string {
  const [positive, negative, zero] = readSections(format);
  const picture = (number.isNegative && negative) || positive;
  const rounded = roundFor(picture, number);
  if (isZero(rounded)) return fill(zero ?? positive, rounded, style);
  const sign = number.isNegative && picture === positive ? style.minus : "";
  return sign + fill(picture, rounded, style);
}

function roundFor(picture: FormatSection, number: Digits): Digits {
  const scaled = shift(number, picture.shift);
  const places = picture.fraction.length;
  return picture.isScientific ? roundToDigits(scaled, picture.whole.length + places) : roundToPlaces(scaled, places);
}

function fill(picture: FormatSection, number: Digits, style: NumberStyle): string {
  const exponent = picture.isScientific && !isZero(number) ? number.scale - picture.whole.length : 0;
  const mantissa = shift(number, -exponent);
  const required = picture.isScientific ? picture.whole : picture.whole.replace(/^#+/, "");
  const whole = wholePart(mantissa).padStart(required.length, "0");
  const fraction = fractionPart(mantissa).padEnd(picture.fraction.lastIndexOf("0") + 1, "0");
  const places = [...spread(picture.isGrouped ? grouped(whole, style) : [...whole], picture.whole.length), ...fraction];
  const pointAt = picture.tokens.indexOf(".");
  const exponentAt = picture.tokens.findIndex(isExponent);

  const write = (token: string, index: number): string => {
    if (token === "0" || token === "#") return places.shift() ?? "";
    if (index === pointAt) return (picture.whole ? "" : whole) + (fraction ? style.point : "");
    return index === exponentAt ? writeExponent(token, exponent, style) : literal(token, style);
  };
  return picture.tokens.map(write).join("");
}

/** Deals digits to so many placeholders from the right. The first takes all that are left over. */
function spread(digits: string[], count: number): string[] {
  return Array.from({ length: count }, (_, place) => {
    const index = digits.length - count + place;
    return place === 0 ? digits.slice(0, Math.max(index + 1, 0)).join("") : (digits[index] ?? "");
  });
}

function writeExponent(token: string, exponent: number, style: NumberStyle): string {
  const width = Math.min(token.length - token.indexOf("0"), MAX_EXPONENT_WIDTH);
  return token.charAt(0) + exponentText(exponent, width, token.includes("+") ? "+" : "", style);
}

function literal(token: string, style: NumberStyle): string {
  const first = token.charAt(0);
  if (first === "." || first === ",") return "";
  if (first === "%") return style.percentSign;
  if (first === "\\") return token.slice(1);
  return first === "'" || first === '"' ? token.replaceAll(first, "") : token;
}
