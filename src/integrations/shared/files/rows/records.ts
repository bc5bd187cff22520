// CSV libraries read a stream once, so to them an unclosed quote takes the rest of the file with it. Here a record is
// looked at before it is taken, and one whose quotes do not work out is only its first line.
import { writeSize } from "../../../../core/settings.ts";
import type { Line, Lines } from "./lines.ts";
import { MOST_ROW_BYTES, MOST_ROW_LINES } from "./row.ts";

const QUOTE = '"';
const QUOTING = "Put such a cell in quotes, and double each quote inside it.";
const UNCLOSED = `It opens a quote that is not closed at the end of a cell, within ${writeSize(MOST_ROW_BYTES)} and ${MOST_ROW_LINES} lines. Close it, and double each quote inside it.`;

export interface CsvRecord {
  lines: [Line, ...Line[]];
  cells: string[];
  defect?: string | undefined;
}

/** The record that starts `ahead` lines on. It skips nothing. */
export async function peekRecord(source: Lines, delimiter: string, ahead = 0): Promise<CsvRecord | undefined> {
  const first = await source.peek(ahead);
  if (!first) return undefined;
  const lines: CsvRecord["lines"] = [first];
  const cells: string[] = [];
  const alone = (defect: string): CsvRecord => ({ lines: [first], cells, defect: first.flaw?.defect ?? defect });

  let end = readCells(first.text, delimiter, cells, false);
  if (end === "stray") return alone(`Its cell ${cells.length} has a stray quote. ${QUOTING}`);
  for (let { size } = first; end !== "closed"; ) {
    const next = await source.peek(ahead + lines.length);
    size += 1 + (next?.size ?? 0);
    if (!next || size > MOST_ROW_BYTES || lines.push(next) > MOST_ROW_LINES) return alone(UNCLOSED);
    end = readCells(next.text, delimiter, cells, true);
    if (end === "stray") return alone(UNCLOSED);
  }
  return { lines, cells, defect: lines.find(({ flaw }) => flaw)?.flaw?.defect };
}

export function isEmpty(cell: string): boolean {
  return cell.trim() === "";
}

/** Adds a line's cells to `cells`. If `isOpen`, the line goes on with the last of them, inside its quotes. */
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
