import type { NumberLayout, NumberStyle } from "./culture.ts";
import { currencyOf, NO_CURRENCY } from "./currencies.ts";

type NumberPart = Intl.NumberFormatPart;

/** Where Microsoft's function reference shows another symbol than ICU has. */
const DOCUMENTED_SYMBOLS: Partial<Record<string, string>> = { ISK: "kr", [NO_CURRENCY]: "¤" };

export function numberStyleOf(locale: string): NumberStyle {
  const code = currencyOf(new Intl.Locale(locale).region);
  const plain = numberFormatter(locale, {}).formatToParts(-1_234_567_890.5);
  const percent = numberFormatter(locale, { style: "percent" });
  const currency = numberFormatter(locale, { style: "currency", currency: code });
  const [last = 3, earlier = last] = plain
    .filter((part) => part.type === "integer")
    .map((part) => part.value.length)
    .reverse();
  return {
    point: textOf(plain, "decimal"),
    group: textOf(plain, "group"),
    groupSizes: [last, earlier],
    minus: textOf(plain, "minusSign"),
    percentSign: textOf(percent.formatToParts(1), "percentSign"),
    percent: layoutOf(percent),
    currency: layoutOf(currency, DOCUMENTED_SYMBOLS[code]),
    currencyDigits: currency.resolvedOptions().maximumFractionDigits ?? 2,
  };
}

function numberFormatter(locale: string, options: Intl.NumberFormatOptions): Intl.NumberFormat {
  return new Intl.NumberFormat(locale, { ...options, numberingSystem: "latn" });
}

function textOf(parts: NumberPart[], type: NumberPart["type"]): string {
  return parts.find((part) => part.type === type)?.value ?? "";
}

function layoutOf(format: Intl.NumberFormat, symbol?: string): NumberLayout {
  const layout = (sample: number): string =>
    format
      .formatToParts(sample)
      .map((part) => layoutTextOf(part, symbol))
      .join("");
  return { positive: layout(1), negative: layout(-1) };
}

function layoutTextOf({ type, value }: NumberPart, symbol: string | undefined): string {
  if (type === "integer") return "#";
  if (type === "decimal" || type === "fraction") return "";
  if (type === "currency") return symbol ?? value;
  // .NET's layouts have plain spaces, and no marks of writing direction.
  return type === "literal" ? value.replace(/\s/g, " ").replace(/\p{Cf}/gu, "") : value;
}
