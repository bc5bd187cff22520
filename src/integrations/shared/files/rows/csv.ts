// Reads the rows of a CSV file. In a streaming parser such as csv-parse, an unclosed quote swallows all later rows.
// This one looks ahead, so a record with broken quotes spoils only its first line.
import { setImmediate as nextTurn } from "node:timers/promises";
import { writeSize } from "../../../../core/settings.ts";
import { count } from "../../../../core/text.ts";
import type { CsvSettings } from "../settings.ts";
import { bytesOfLine, type LineReader, type TextLine } from "./lines.ts";
import { badRow, type FileRow, goodRow, MAX_COLUMNS, MAX_ROW_BYTES, MAX_ROW_LINES, unsplittable } from "./row.ts";

const QUOTE = '"';
const NEW_LINE = Buffer.from("\n");
const DELIMITERS = [",", ";", "\t", "|"];
const TITLE_SEARCH_LINES = 20;
/** Excel's way to declare the delimiter, on a first line such as `sep=;`. */
const SEP_LINE = /^"?sep=([^"])"?[,;\t]*$/i;
const NO_CELLS = /^[\s,;|"]*$/;
const NUMBER_OR_DATE = /^[-+]?\d[\d.,:/ TZ+-]*$/;

const HOW_TO_CORRECT = "To deliver it, correct it to a JSON object with a member for each column.";
const HOW_TO_QUOTE = "Put such a cell in quotes, and double each quote inside it.";
const UNCLOSED = `It opens a quote that is not closed at the end of a cell, within ${writeSize(MAX_ROW_BYTES)} and ${MAX_ROW_LINES} lines. Close it, and double each quote inside it.`;

/** What the top of a file says about its rows. */
interface CsvLayout {
  delimiter: string;
  /** One name for each cell of the header. A column with no name has an empty string. */
  names: string[];
}

/** The cells of one row, which spans several lines if a quoted cell holds a line break. */
interface CsvRecord {
  lines: [TextLine, ...TextLine[]];
  cells: string[];
  defect?: string | undefined;
}

export async function* csvRows(lines: LineReader, settings: CsvSettings): AsyncGenerator<FileRow> {
  const layout = await readLayout(lines, settings);
  if (!layout) return;
  const { delimiter, names } = layout;
  const columns = names.flatMap((name, index) => (name ? [{ key: JSON.stringify(name), index }] : []));
  const minCells = names.findLastIndex(Boolean) + 1;
  let maxCells: number | undefined;
  const namesLength = names.join("").length;
  let repeatedLength = 0;

  for (let record = await peekRecord(lines, delimiter); record; record = await peekRecord(lines, delimiter)) {
    const { cells } = record;
    lines.skip(record.lines.length);
    if (!record.defect && cells.every(isEmpty)) continue;
    // Some programs end every row with a delimiter, but not the header, so the first row shows how many cells are
    // usual. In any later row an extra cell, even an empty one, means that a delimiter in a value has shifted the rest.
    maxCells ??= cells.slice(names.length).every(isEmpty) ? Math.max(names.length, cells.length) : names.length;
    const defect =
      record.defect ?? cellCountDefect(cells.length, minCells, maxCells) ?? unnamedColumnDefect(cells, names);
    if (defect) yield badRecord(record, defect);
    else {
      // The JSON is written by hand, since an object would move the names that are numbers to the front.
      const members = columns.map(({ key, index }) => `${key}:${JSON.stringify(cells[index])}`);
      yield goodRow(record.lines[0].number, `{${members.join(",")}}`);
      // Each row's JSON repeats the column names, so long names make much work from few bytes. Yield for that too.
      repeatedLength = (repeatedLength % MAX_ROW_BYTES) + namesLength;
      if (repeatedLength >= MAX_ROW_BYTES) await nextTurn();
    }
  }
}

function cellCountDefect(cells: number, minCells: number, maxCells: number): string | undefined {
  if (cells >= minCells && cells <= maxCells) return undefined;
  const found = `It has ${count(cells, "cell")}`;
  if (cells < minCells) return `${found}, and needs ${minCells}. If all rows are like this, check split.delimiter.`;
  return `${found}, and there is room for ${maxCells}. A value that has the delimiter in it needs quotes.`;
}

function unnamedColumnDefect(cells: string[], names: string[]): string | undefined {
  const index = cells.findIndex((cell, column) => !names[column] && !isEmpty(cell));
  if (index === -1) return undefined;
  return `Its cell ${index + 1} is in a column with no name. Name it in the header or in split.columns, or set split.headerLine if the header is further down.`;
}

function badRecord({ lines }: CsvRecord, defect: string): FileRow {
  const [{ number }] = lines;
  const bytes = Buffer.concat(lines.flatMap((line) => [NEW_LINE, bytesOfLine(line)]).slice(1));
  const extent = lines.length > 1 ? `It goes on to line ${number + lines.length - 1}. ` : "";
  return badRow(number, bytes, `${extent}${defect} ${HOW_TO_CORRECT}`);
}

/**
 * Reads and skips everything above the first row. Gives undefined for an empty file. Throws a problem if the delimiter
 * or the header is ambiguous.
 */
async function readLayout(lines: LineReader, settings: CsvSettings): Promise<CsvLayout | undefined> {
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

/** Finds the one usual delimiter that divides the line. `width` is the number of columns, if the settings name them. */
async function findDelimiter(lines: LineReader, { number }: TextLine, width: number | undefined): Promise<string> {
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
  if (names.findLastIndex(Boolean) >= MAX_COLUMNS)
    throw unsplittable(`It has more than ${MAX_COLUMNS} columns.`, "Leave out those that no route needs.");
  return names;
}

/** A row that was mistaken for the header would be lost silently, and a title mistaken for it would spoil every row. */
async function checkIsHeader(
  names: string[],
  { number }: TextLine,
  lines: LineReader,
  delimiters: string[],
): Promise<void> {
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

/**
 * Finds where a table begins in the next lines: the number of the first of two adjacent lines with several values each.
 * One such line alone may just be a bad row of a file with one column.
 */
async function findTable(lines: LineReader, delimiter: string): Promise<number | undefined> {
  let start: number | undefined;
  for (let ahead = 0; ahead < TITLE_SEARCH_LINES; ahead++) {
    const record = await peekRecord(lines, delimiter, ahead);
    const isWide = record && !record.defect && record.cells.filter((cell) => !isEmpty(cell)).length > 1;
    if (isWide && start) return start;
    start = isWide ? record.lines[0].number : undefined;
  }
  return undefined;
}

function checkDistinct(names: string[], { number }: TextLine): void {
  for (const [index, name] of names.entries()) {
    const earlier = name ? names.indexOf(name) : index;
    if (earlier === index) continue;
    throw unsplittable(
      `Columns ${earlier + 1} and ${index + 1} have the same name.`,
      `Rename one, or name them all in split.columns and set split.headerLine to ${number}.`,
    );
  }
}

/** Reads the record that starts `ahead` lines on, and skips nothing. */
async function peekRecord(source: LineReader, delimiter: string, ahead = 0): Promise<CsvRecord | undefined> {
  const first = await source.peek(ahead);
  if (!first) return undefined;
  const lines: CsvRecord["lines"] = [first];
  const cells: string[] = [];
  const firstLineOnly = (defect: string): CsvRecord => ({
    lines: [first],
    cells,
    defect: first.flaw?.defect ?? defect,
  });

  let end = readCells(first.text, delimiter, cells, false);
  if (end === "stray") return firstLineOnly(`Its cell ${cells.length} has a stray quote. ${HOW_TO_QUOTE}`);
  for (let { size } = first; end !== "closed"; ) {
    const next = await source.peek(ahead + lines.length);
    size += 1 + (next?.size ?? 0);
    if (!next || size > MAX_ROW_BYTES || lines.push(next) > MAX_ROW_LINES) return firstLineOnly(UNCLOSED);
    end = readCells(next.text, delimiter, cells, true);
    if (end === "stray") return firstLineOnly(UNCLOSED);
  }
  return { lines, cells, defect: lines.find(({ flaw }) => flaw)?.flaw?.defect };
}

/** Adds a line's cells to `cells`. `isOpen` says that the line continues the last of those cells, inside its quotes. */
function readCells(text: string, delimiter: string, cells: string[], isOpen: boolean): "closed" | "open" | "stray" {
  for (let at = 0; ; at++, isOpen = false) {
    if (isOpen || text[at] === QUOTE) {
      const start = isOpen ? at : at + 1;
      const close = closingQuote(text, start);
      const before = isOpen ? `${cells.pop()}\n` : "";
      cells.push(before + text.slice(start, close).replaceAll('""', QUOTE));
      if (close === undefined) return "open";
      at = close + 1;
      if (at < text.length && text[at] !== delimiter) return "stray";
    } else {
      const next = text.indexOf(delimiter, at);
      const cell = text.slice(at, next === -1 ? undefined : next);
      cells.push(cell);
      if (cell.includes(QUOTE)) return "stray";
      at += cell.length;
    }
    if (at === text.length) return "closed";
  }
}

function closingQuote(text: string, from: number): number | undefined {
  let at = text.indexOf(QUOTE, from);
  while (at !== -1 && text[at + 1] === QUOTE) at = text.indexOf(QUOTE, at + 2);
  return at === -1 ? undefined : at;
}

function isEmpty(cell: string): boolean {
  return cell.trim() === "";
}

function isBlank({ text, flaw }: TextLine): boolean {
  return !flaw && NO_CELLS.test(text);
}
