// The values of the columns that a route's `changed` gate watches, in the form that the store keeps and compares.

import { digest } from "../../core/crypto.ts";
import type { Json } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { toDecimal } from "../../wdl/decimal.ts";
import { type ExpressionScope, typeName } from "../../wdl/expressions/index.ts";
import { canonicalJson, columnOf, rowOf } from "../../wdl/rows/columns.ts";

const MAX_STORED_LENGTH = 64;
const DIGEST_LENGTH = 32;
/** Begins a long value that is stored as its digest. No JSON text begins with this character. */
const DIGEST_MARK = "#";
/** Stored for the columns of a deleted subject. It is neither JSON nor a digest, so it equals no real value. */
const DELETED = "deleted";

/**
 * Each column's value in its stored form. A column that the event lacks is left out. Throws a problem if the body
 * cannot be read.
 */
export function watchedValues(columns: string[], scope: ExpressionScope): Record<string, string> {
  const row = rowOf(scope);
  const entries = columns.flatMap((column) => {
    const value = columnOf(row, column);
    return value === undefined ? [] : [[column, storedForm(value)]];
  });
  // Unlike an assignment, `fromEntries` makes a column named __proto__ an ordinary key.
  return Object.fromEntries(entries);
}

/**
 * The values to store for a deletion. Every column then counts as changed, and does so again if the subject is
 * re-created with its old values.
 */
export function deletedValues(columns: string[]): Record<string, string> {
  return Object.fromEntries(columns.map((column) => [column, DELETED]));
}

export function readStoredValue(stored: string): { type: string; value: string } {
  if (stored === DELETED) return { type: DELETED, value: "" };
  if (!stored.startsWith(DIGEST_MARK)) return { type: typeName(readJson(stored)), value: stored };
  const [, type = "", hash] = stored.split(DIGEST_MARK);
  return { type, value: `(a long value with the digest ${hash})` };
}

function storedForm(value: Json): string {
  const text = canonicalJson(value);
  if (text.length <= MAX_STORED_LENGTH) return text;
  const type = toDecimal(value) ? "number" : typeName(value);
  return ["", type, digest(text).slice(0, DIGEST_LENGTH)].join(DIGEST_MARK);
}
