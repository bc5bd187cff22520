import { Problem } from "../../core/problem.ts";
import type { Place } from "../definitions/model.ts";
import { MAX_DOCUMENT_BYTES } from "./limits.ts";
import type { ExportFile } from "./tree.ts";

export type TextPosition = Pick<Place, "line" | "column">;

/** What Windows PowerShell puts before a definition that it saves, in UTF-16. */
const UTF16_LE_MARK = "fffe";

export async function readText(file: ExportFile): Promise<string> {
  return textOf(await file.read(MAX_DOCUMENT_BYTES));
}

/** Unless `fatal`, what is not text is replaced instead of refused. */
export function textOf(bytes: Buffer, { fatal = true } = {}): string {
  const encoding = bytes.toString("hex", 0, 2) === UTF16_LE_MARK ? "utf-16le" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal }).decode(bytes);
  } catch {
    const problem = `It is not ${encoding.toUpperCase()} text.`;
    throw new Problem({ code: "file-unusable", problem, mend: "Save it with the encoding UTF-8." });
  }
}

/** Gives the position of an offset in the text. */
export function positionsIn(text: string): (offset: number) => TextPosition {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => {
    const index = lastAtOrBefore(starts, offset);
    return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
  };
}

function lastAtOrBefore(ascending: number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  return low;
}
