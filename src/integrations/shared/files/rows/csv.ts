import { setImmediate } from "node:timers/promises";
import { readLayout } from "./layout.ts";
import { bytesOf, type Lines } from "./lines.ts";
import { type CsvRecord, isEmpty, peekRecord } from "./records.ts";
import { badRow, goodRow, MOST_ROW_BYTES, type Row } from "./row.ts";
import type { CsvSettings } from "./settings.ts";

const NEW_LINE = Buffer.from("\n");
const CORRECTION = "To deliver it, correct it to a JSON object with a member for each column.";

export async function* csvRows(lines: Lines, settings: CsvSettings): AsyncGenerator<Row> {
  const layout = await readLayout(lines, settings);
  if (!layout) return;
  const { delimiter, names } = layout;
  const columns = names.flatMap((name, index) => (name ? [{ key: JSON.stringify(name), index }] : []));
  const fewest = names.findLastIndex(Boolean) + 1;
  let most: number | undefined;
  const namesLength = names.join("").length;
  let repeatedLength = 0;

  for (let record = await peekRecord(lines, delimiter); record; record = await peekRecord(lines, delimiter)) {
    const { cells } = record;
    lines.skip(record.lines.length);
    if (!record.defect && cells.every(isEmpty)) continue;
    // Some programs end each row with a delimiter, but not the header. In a later row alone, a spare cell means that
    // a delimiter in a value has shifted the others, even if it is empty.
    most ??= cells.slice(names.length).every(isEmpty) ? Math.max(names.length, cells.length) : names.length;
    const defect = record.defect ?? miscount(cells.length, fewest, most) ?? unnamedValue(cells, names);
    if (defect) yield unread(record, defect);
    else {
      // Written as text, since an object would put the names that are numbers first.
      const members = columns.map(({ key, index }) => `${key}:${JSON.stringify(cells[index])}`);
      yield goodRow(record.lines[0].number, `{${members.join(",")}}`);
      // Each row repeats the names, so under a long header the rows are far more work than the file's size suggests.
      repeatedLength = (repeatedLength % MOST_ROW_BYTES) + namesLength;
      if (repeatedLength >= MOST_ROW_BYTES) await setImmediate();
    }
  }
}

function miscount(count: number, fewest: number, most: number): string | undefined {
  if (count >= fewest && count <= most) return undefined;
  const found = `It has ${count} ${count === 1 ? "cell" : "cells"}`;
  if (count < fewest) return `${found}, and needs ${fewest}. If all rows are like this, check split.delimiter.`;
  return `${found}, and there is room for ${most}. A value that has the delimiter in it needs quotes.`;
}

function unnamedValue(cells: string[], names: string[]): string | undefined {
  const index = cells.findIndex((cell, column) => !names[column] && !isEmpty(cell));
  if (index === -1) return undefined;
  return `Its cell ${index + 1} is in a column with no name. Name it in the header or in split.columns, or set split.headerLine if the header is further down.`;
}

function unread({ lines }: CsvRecord, defect: string): Row {
  const [{ number }] = lines;
  const bytes = Buffer.concat(lines.flatMap((line) => [NEW_LINE, bytesOf(line)]).slice(1));
  const extent = lines.length > 1 ? `It goes on to line ${number + lines.length - 1}. ` : "";
  return badRow(number, bytes, `${extent}${defect} ${CORRECTION}`);
}
