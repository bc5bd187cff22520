// A spreadsheet that saves a CSV file writes its numbers and dates anew, in rows that nobody has touched too.

const NUMBER = /^(-?)(\d+)(?:[.,](\d+))?$/;
const DATE = /^\d{1,4}([-./])\d{1,2}\1\d{1,4}$/;
/** Reading a very long run of digits as a number is slow. */
const LONGEST_NUMBER = 32;

/**
 * The same for rows that differ only in spelling. It is also the same for a few that do differ, such as 3/4/2026 and
 * 4/3/2026, so it may hold a row for a decision and must never drop one.
 */
export function withoutSpelling(row: Uint8Array): Uint8Array | string {
  const cells = cellsOf(row);
  if (!cells) return row;
  const plain = cells.map(([name, value]) => [name.toLowerCase(), plainValue(value.normalize("NFKC").trim())]);
  return JSON.stringify(plain.filter(([, value]) => value !== "").sort());
}

/** Undefined unless it is an object of strings, as a good row of a CSV file is. */
function cellsOf(row: Uint8Array): [string, string][] | undefined {
  try {
    const cells = Object.entries<string>(JSON.parse(Buffer.from(row).toString()));
    return cells.length > 0 && cells.every(([, value]) => typeof value === "string") ? cells : undefined;
  } catch {
    return undefined;
  }
}

function plainValue(value: string): string {
  if (DATE.test(value)) return value.split(/\D/).map(Number).sort().join("-");
  const number = value.length <= LONGEST_NUMBER && NUMBER.exec(value);
  if (!number) return value;
  const [, sign, whole = "", fraction = ""] = number;
  return `${sign}${BigInt(whole)}.${fraction.replace(/0+$/, "")}`;
}
