/** One section of a custom number format, such as `#,##0.00`. */
export interface FormatSection {
  tokens: string[];
  /** The placeholders before the point, and after it. */
  whole: string;
  fraction: string;
  isGrouped: boolean;
  isScientific: boolean;
  /** The power of ten by which `%`, `‰` and commas just before the point multiply the number. */
  shift: number;
}

/** A quotation, which need not be closed; an escape; an exponent; or any single character. */
const TOKEN = /'[^']*'?|"[^"]*"?|\\.?|e[+-]?0+|./gis;

export function isExponent(token: string): boolean {
  return /^e./i.test(token);
}

/** The sections for positive numbers, negative ones and zero. One that is missing or empty is undefined. */
export function readSections(format: string): [FormatSection, FormatSection | undefined, FormatSection | undefined] {
  const sections: string[][] = [[]];
  for (const token of format.match(TOKEN) ?? []) {
    if (token === ";") sections.push([]);
    else sections.at(-1)?.push(token);
  }
  const [negative, zero] = sections.slice(1).map((tokens) => (tokens.length > 0 ? readSection(tokens) : undefined));
  return [readSection(sections[0] ?? []), negative, zero];
}

function readSection(tokens: string[]): FormatSection {
  const skeleton = tokens.filter((token) => /^[0#.,]$/.test(token)).join("");
  const [beforePoint = "", ...afterPoint] = skeleton.split(".");
  const whole = beforePoint.replace(/^,+/, "");
  const thousands = whole.length - whole.replace(/,+$/, "").length;
  const count = (sign: string): number => tokens.filter((token) => token === sign).length;
  return {
    tokens,
    whole: whole.replaceAll(",", ""),
    fraction: afterPoint.join("").replaceAll(",", ""),
    isGrouped: /,[0#]/.test(whole),
    isScientific: tokens.some(isExponent),
    shift: 2 * count("%") + 3 * count("‰") - 3 * thousands,
  };
}
