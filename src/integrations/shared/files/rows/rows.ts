import { csvRows } from "./csv.ts";
import { jsonRows } from "./json-lines.ts";
import { Lines } from "./lines.ts";
import { type Row, unsplittable } from "./row.ts";
import type { SplitSettings } from "./settings.ts";

export type { Row };

// biome-ignore lint/suspicious/noControlCharactersInRegex: no text file starts with a line that has these
const NOT_TEXT = /[\u0000-\u0008]/;

/** Throws the problem `file-unsplittable` for a fault of the whole file. An error of `content` is passed on. */
export async function* readRows(content: AsyncIterable<Uint8Array>, settings: SplitSettings): AsyncGenerator<Row> {
  const lines = new Lines(content, settings.encoding);
  try {
    const start = (await lines.peek())?.text ?? "";
    if (NOT_TEXT.test(settings.format === "csv" ? start.replaceAll(settings.delimiter ?? ",", "") : start)) {
      throw unsplittable(
        "It is not text. It may be a workbook, an archive, or UTF-16 with no byte order mark.",
        "Save it as text in UTF-8, or set split.encoding, as to utf-16le.",
      );
    }
    yield* settings.format === "csv" ? csvRows(lines, settings) : jsonRows(lines);
  } finally {
    await lines.close();
  }
}
