// Finds the rows of a new file that an earlier file had too. On a route with no key, such a row may be a mistake or a
// real second order. Only a person can tell which, so the row is "held": it becomes a dead letter.

import { groupBy } from "../../../../core/collections.ts";
import { shortDigest } from "../../../../core/crypto.ts";
import type { StoredRow, Watch } from "../../../../core/watch.ts";
import type { FileRow } from "./row.ts";

const NUMBER = /^(-?)(\d+)(?:[.,](\d+))?$/;
const DATE = /^\d{1,4}([-./])\d{1,2}\1\d{1,4}$/;
/** Parsing a very long run of digits as a number is slow. */
const MAX_NUMBER_LENGTH = 32;

/** A stored row of an earlier file, with a hash in place of its content. */
export interface EarlierRow extends Omit<StoredRow, "body"> {
  fileEventId: string;
  digest: string;
}

interface RepeatedRows {
  /** For each line of the new file whose row came before, that earlier row. */
  byLine: Map<number, EarlierRow>;
  /** Whether the repeats make up at least half of the earlier rows, or half of the new rows. */
  areAtLeastHalf: boolean;
}

/** Gives the form of a row that is compared. */
type RowNormalizer = (row: Uint8Array) => Uint8Array | string;
const UNCHANGED: RowNormalizer = (row) => row;

/**
 * Finds those of `rows` that the files with these event ids had too, and that were then either delivered with no route
 * key or dead-lettered as possible repeats.
 */
export async function findRepeats(
  eventIds: string[],
  rows: AsyncIterable<FileRow>,
  watch: Watch,
): Promise<RepeatedRows> {
  const delivered: EarlierRow[] = [];
  const held: EarlierRow[] = [];
  for (const eventId of eventIds) {
    for (const row of await earlierRowsOf(eventId, watch, normalizeRow)) {
      if (row.isGuardedByKey) continue;
      if (row.mayHaveEffect) delivered.push(row);
      else if (row.isHeld) held.push(row);
    }
  }
  // A row that was dead-lettered as the repeat of a delivered row is that same row, and must not count twice.
  const deliveredDigests = new Set(delivered.map(({ digest }) => digest));
  const earlier = [...delivered, ...held.filter(({ digest }) => !deliveredDigests.has(digest))];
  const byLine = new Map<number, EarlierRow>();
  if (earlier.length === 0) return { byLine, areAtLeastHalf: false };

  const takeMatch = rowMatcher(earlier, normalizeRow);
  let count = 0;
  for await (const row of rows) {
    count++;
    const match = takeMatch(row);
    if (match) byLine.set(row.line, match);
  }
  return { byLine, areAtLeastHalf: 2 * byLine.size >= Math.min(earlier.length, count) };
}

/** The stored rows of one file, in the order of their lines. */
export async function earlierRowsOf(fileEventId: string, watch: Watch, normalize = UNCHANGED): Promise<EarlierRow[]> {
  const rows: EarlierRow[] = [];
  for await (const { body, ...row } of watch.rowsOf(fileEventId)) {
    rows.push({ ...row, fileEventId, digest: shortDigest(normalize(body)) });
  }
  return rows.sort((a, b) => a.line - b.line);
}

/** Gives a function that finds an earlier row equal to a new one. Each earlier row is matched at most once. */
export function rowMatcher(earlier: EarlierRow[], normalize = UNCHANGED): (row: FileRow) => EarlierRow | undefined {
  // Reversed, so that `pop` gives the first of several equal rows first.
  const byDigest = groupBy(earlier.toReversed(), ({ digest }) => digest);
  return ({ payload }) => byDigest.get(shortDigest(normalize(payload.bytes)))?.pop();
}

/**
 * A spreadsheet that saves a CSV file rewrites numbers and dates, even in rows that nobody touched. This gives one
 * value for rows that differ only in that way. A few rows that really differ get one value too, such as those with
 * 3/4/2026 and 4/3/2026. So a match may make a row a dead letter, but must never drop it.
 */
function normalizeRow(row: Uint8Array): Uint8Array | string {
  const cells = cellsOf(row);
  if (!cells) return row;
  const plain = cells.map(([name, value]) => [name.toLowerCase(), normalizeValue(value.normalize("NFKC").trim())]);
  return JSON.stringify(plain.filter(([, value]) => value !== "").sort());
}

/** Undefined unless the row is a JSON object of strings, as a good row of a CSV file is. */
function cellsOf(row: Uint8Array): [string, string][] | undefined {
  try {
    const cells = Object.entries<string>(JSON.parse(Buffer.from(row).toString()));
    return cells.length > 0 && cells.every(([, value]) => typeof value === "string") ? cells : undefined;
  } catch {
    return undefined;
  }
}

function normalizeValue(value: string): string {
  if (DATE.test(value)) return value.split(/\D/).map(Number).sort().join("-");
  const number = value.length <= MAX_NUMBER_LENGTH && NUMBER.exec(value);
  if (!number) return value;
  const [, sign, whole = "", fraction = ""] = number;
  return `${sign}${BigInt(whole)}.${fraction.replace(/0+$/, "")}`;
}
