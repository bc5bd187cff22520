import { hash } from "node:crypto";
import type { StoredRow, Watch } from "../../../core/watch.ts";
import type { Row } from "./rows/rows.ts";

export interface EarlierRow extends Omit<StoredRow, "body"> {
  fileEventId: string;
  digest: string;
}

/** What is compared of a row. */
type Content = (row: Uint8Array) => Uint8Array | string;

const AS_IT_IS: Content = (row) => row;

/** The rows of one file, by line. */
export async function earlierRowsOf(fileEventId: string, watch: Watch, content = AS_IT_IS): Promise<EarlierRow[]> {
  const rows: EarlierRow[] = [];
  for await (const { body, ...row } of watch.rowsOf(fileEventId)) {
    rows.push({ ...row, fileEventId, digest: digestOf(content(body)) });
  }
  return rows.sort((a, b) => a.line - b.line);
}

/** Gives a function that finds a row's equal. It gives each earlier row once, so equal rows are matched one for one. */
export function matcherOf(earlier: EarlierRow[], content = AS_IT_IS): (row: Row) => EarlierRow | undefined {
  const byContent = new Map<string, EarlierRow[]>();
  // They are taken from the end, and the first is to be matched first.
  for (const row of earlier.toReversed()) {
    const equal = byContent.get(row.digest) ?? [];
    equal.push(row);
    byContent.set(row.digest, equal);
  }
  return ({ payload }) => byContent.get(digestOf(content(payload.bytes)))?.pop();
}

function digestOf(content: Uint8Array | string): string {
  return hash("sha256", content, "base64");
}
