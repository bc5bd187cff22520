import { spend } from "../budget.ts";
import type { NumberStyle } from "../cultures/culture.ts";

/** .NET takes group separators anywhere before the point, and a sign at either end. */
const FLOAT = /^([+-]?)((?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)([+-]?)$/i;

/** Undefined if the text is not a finite number as this culture writes them. */
export function readFloat(text: string, style: NumberStyle): number | undefined {
  spend(text.length);
  const american = text.trim().replace(/[^\de+-]/gi, (mark) => toEnUsMark(mark, style));
  const [, leadingSign, digits, trailingSign] = FLOAT.exec(american) ?? [];
  if (digits === undefined || (leadingSign && trailingSign)) return undefined;
  const number = Number(`${leadingSign}${trailingSign}${digits.replaceAll(",", "")}`);
  return Number.isFinite(number) ? number : undefined;
}

function toEnUsMark(mark: string, { point, group, minus }: NumberStyle): string {
  if (mark === point) return ".";
  if (mark === minus) return "-";
  // Nobody types the no-break space by which French and Polish group digits.
  return mark === group || (mark === " " && group.trim() === "") ? "," : "?";
}
