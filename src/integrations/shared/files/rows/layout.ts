// What the top of a CSV file says about the rest. Where it could be read in two ways, the file is refused.
import type { Line, Lines } from "./lines.ts";
import { type CsvRecord, isEmpty, peekRecord } from "./records.ts";
import { MOST_COLUMNS, unsplittable } from "./row.ts";
import type { CsvSettings } from "./settings.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const TITLE_LINES = 20;
const SEP_LINE = /^"?sep=([^"])"?[,;\t]*$/i;
const NO_CELLS = /^[\s,;|"]*$/;
const NUMBER_OR_DATE = /^[-+]?\d[\d.,:/ TZ+-]*$/;

export interface Layout {
  delimiter: string;
  /** One for each cell of the header. It is empty for a column that has none. */
  names: string[];
}

/** Skips all that is above the first row. Gives nothing for a file that is empty. */
export async function readLayout(lines: Lines, settings: CsvSettings): Promise<Layout | undefined> {
  const { columns, headerLine } = settings;
  const declared = SEP_LINE.exec((await lines.peek())?.text ?? "")?.[1];
  if (declared) lines.skip();
  const first = await lines.skipWhile((line) => line.number < (headerLine ?? 0) || isBlank(line));
  if (headerLine && first?.number !== headerLine)
    throw unsplittable(`It has no header on line ${headerLine}.`, "Fix the file, or split.headerLine.");
  if (!first) return undefined;

  const stated = declared ?? settings.delimiter;
  const delimiter = stated ?? (await findDelimiter(lines, first, columns?.length));
  if (columns && !headerLine) return { delimiter, names: columns };

  const header = await peekRecord(lines, delimiter);
  if (!header) return undefined;
  lines.skip(header.lines.length);
  if (columns) return { delimiter, names: columns };

  const names = namesIn(header);
  if (!headerLine) await checkIsHeader(names, first, lines, stated ? [stated] : DELIMITERS);
  checkDistinct(names, first);
  return { delimiter, names };
}

async function findDelimiter(lines: Lines, { number }: Line, width: number | undefined): Promise<string> {
  if (width === 1) return ",";
  const dividing: string[] = [];
  const fitting: string[] = [];
  for (const delimiter of DELIMITERS) {
    const record = await peekRecord(lines, delimiter);
    if (!record || record.cells.length < 2 || (record.defect && !record.lines[0].flaw)) continue;
    dividing.push(delimiter);
    if (record.cells.length === width) fitting.push(delimiter);
  }
  const [found, other] = fitting.length > 0 ? fitting : dividing;
  if (other) {
    const choices = `${JSON.stringify(found)} or ${JSON.stringify(other)}`;
    throw unsplittable(`The cells of line ${number} could be divided by ${choices}.`, "Set split.delimiter.");
  }
  if (!found && width)
    throw unsplittable(`Line ${number} does not show what divides the cells.`, "Set split.delimiter.");
  return found ?? ",";
}

function namesIn({ lines: [{ number }], cells, defect }: CsvRecord): string[] {
  if (defect) throw unsplittable(`Its header, on line ${number}, cannot be read.`, defect);
  const names = cells.map((cell) => cell.trim());
  if (names.findLastIndex(Boolean) >= MOST_COLUMNS)
    throw unsplittable(`It has more than ${MOST_COLUMNS} columns.`, "Leave out those that no route needs.");
  return names;
}

/** A row that is taken for the header would be lost without a word, and a title would spoil every row. */
async function checkIsHeader(names: string[], { number }: Line, lines: Lines, delimiters: string[]): Promise<void> {
  const numeric = names.findIndex((name) => NUMBER_OR_DATE.test(name));
  if (numeric !== -1) {
    throw unsplittable(
      `Line ${number} may not be a header, as its cell ${numeric + 1} is a number or a date.`,
      "If the file has no header, name its columns in split.columns. If it has one, set split.headerLine to its line.",
    );
  }
  if (names.filter(Boolean).length > 1) return;
  for (const delimiter of delimiters) {
    const table = await findTable(lines, delimiter);
    if (table === undefined) continue;
    throw unsplittable(
      `Line ${number} may be a title, as it has one cell and line ${table} has more.`,
      "Set split.headerLine to the line of the header.",
    );
  }
}

/** The first of two lines in a row that have several values, if it is near. One alone is only a bad row. */
async function findTable(lines: Lines, delimiter: string): Promise<number | undefined> {
  let start: number | undefined;
  for (let ahead = 0; ahead < TITLE_LINES; ahead++) {
    const record = await peekRecord(lines, delimiter, ahead);
    const isWide = record && !record.defect && record.cells.filter((cell) => !isEmpty(cell)).length > 1;
    if (isWide && start) return start;
    start = isWide ? record.lines[0].number : undefined;
  }
  return undefined;
}

function checkDistinct(names: string[], { number }: Line): void {
  for (const [index, name] of names.entries()) {
    const earlier = name ? names.indexOf(name) : index;
    if (earlier === index) continue;
    throw unsplittable(
      `Columns ${earlier + 1} and ${index + 1} have the same name.`,
      `Rename one, or name them all in split.columns and set split.headerLine to ${number}.`,
    );
  }
}

function isBlank({ text, flaw }: Line): boolean {
  return !flaw && NO_CELLS.test(text);
}
