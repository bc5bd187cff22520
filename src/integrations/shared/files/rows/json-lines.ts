import { readJson } from "../../../../core/json-reader.ts";
import { Problem } from "../../../../core/problem.ts";
import { bytesOf, type Line, type Lines } from "./lines.ts";
import { badRow, goodRow, type Row, unsplittable } from "./row.ts";

const OPENS_A_DOCUMENT = /^(?:\[|(?:\[\s*)?\{)$/;

export async function* jsonRows(lines: Lines): AsyncGenerator<Row> {
  const first = await lines.skipWhile(isBlank);
  // Some lines of such a document are JSON by themselves, and would be delivered.
  if (first && OPENS_A_DOCUMENT.test(first.text.trim()))
    throw unsplittable(
      "It is one JSON document over many lines, not JSON Lines.",
      "Write one whole value on each line.",
    );

  for (let line = first; line; line = await lines.skipWhile(isBlank)) {
    lines.skip();
    const defect = line.flaw?.defect ?? faultIn(line.text);
    yield defect ? badRow(line.number, bytesOf(line), defect) : goodRow(line.number, line.text);
  }
}

function faultIn(text: string): string | undefined {
  try {
    readJson(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // The reader saw one line, so the number that it gives is not the file's.
    return error.message.replace("line 1, ", "");
  }
}

function isBlank({ text, flaw }: Line): boolean {
  return !flaw && text.trim() === "";
}
