// Dataverse answers 412 both to a write that was done already and to one that conflicts with another. Comparing the
// stored row with the write tells which, allowing for the ways in which Dataverse changes a value as it stores it.

import { percentEncode } from "../../clients/http/url.ts";
import { foldId, readGuid } from "../../core/guid.ts";
import { asName, type Json, type JsonObject, member } from "../../core/json.ts";
import { compareDecimals, type Decimal, readDecimal, roundDecimal, toDecimal } from "../../wdl/decimal.ts";
import { areEqualOnceStored, DATAVERSE_ERROR_CODES } from "../../wdl/rows/dataverse.ts";
import { readInstant, writeInstant } from "../../wdl/rows/versions.ts";
import type { CallClassification } from "../http/classify.ts";
import { API_PATH, definitionPath, lookupPropertyName } from "./client.ts";
import type { DataverseTargetSettings } from "./row-write.ts";

const MAX_LISTED_COLUMNS = 20;
/** Assumed for a column whose definition gives no decimal places. Most currencies have this many. */
const DEFAULT_DECIMAL_PLACES = 2;
const ODATA_BIND_SUFFIX = /@odata\.bind$/;
const ROW_PATH = /^\/?(\w+)\(([^/?]+)\)$/;
const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;
const CHOICES = /^\d+(?:, ?\d+)+$/;

interface RowComparison {
  table: string;
  /** The columns of the alternate key that the row was found by. Dataverse ignores letter case in their values. */
  keyColumns: string[];
  /** Reads a path of the Web API. Undefined if nothing is there, or the read fails. */
  read(path: string): Promise<JsonObject | undefined>;
}

/**
 * Classifies a 412 reply by its error code. `differing` lists the columns in which the stored row differs from the
 * write, and is undefined if the row does not exist.
 */
export function classifyConflict(
  mode: DataverseTargetSettings["mode"],
  code: string | undefined,
  differing: string[] | undefined,
): CallClassification {
  if (differing?.length === 0) {
    return { kind: "done", detail: "The values were already there, so nothing was written." };
  }
  if (mode === "create" && differing) {
    const detail = `Conflict: the row exists, with other values in ${listColumns(differing)}. Nothing was written.`;
    return { kind: "permanent", detail };
  }
  if (code === DATAVERSE_ERROR_CODES.versionMismatch) {
    return { kind: "permanent", detail: "Conflict: the row has changed since that version. Nothing was written." };
  }
  if (code !== DATAVERSE_ERROR_CODES.duplicateKey && code !== DATAVERSE_ERROR_CODES.duplicateRow) {
    return { kind: "permanent", detail: "Dataverse answered 412 Precondition Failed. Nothing was written." };
  }
  // Two upserts that both find no row both try to create it. The loser's next attempt will be an update.
  if (mode === "upsert" && differing) {
    const detail = "Another write made the row at the same moment, or another row has one of its keys.";
    return { kind: "transient", detail };
  }
  return { kind: "permanent", detail: "Conflict: another row has the same values in a key. Nothing was written." };
}

/** Lists only well-formed column names: they can come from a payload, whose data must stay out of messages. */
function listColumns(columns: string[]): string {
  const shown = columns.filter((column) => /^\w{1,128}$/.test(column)).slice(0, MAX_LISTED_COLUMNS);
  const more = columns.length - shown.length;
  return [...shown, ...(more > 0 ? [`${more} more`] : [])].join(", ");
}

/** The columns in which the stored row differs from the write. A column that cannot be compared counts as differing. */
export async function differingColumns(
  written: JsonObject,
  row: JsonObject,
  comparison: RowComparison,
): Promise<string[]> {
  const columns: string[] = [];
  for (const [key, value] of Object.entries(written)) {
    const name = key.replace(ODATA_BIND_SUFFIX, "");
    // `<column>@odata.bind` sets a lookup column. Any other key with an @, such as `@odata.type`, is not a column.
    if (name.includes("@")) continue;

    const stored = storedValue(row, name);
    const isSame =
      name === key ? await isSameValue(name, value, stored, comparison) : await isSameLookup(value, stored, comparison);
    if (!isSame) columns.push(name);
  }
  return columns;
}

function storedValue(row: JsonObject, name: string): Json {
  // Writing overriddencreatedon sets createdon, and overriddencreatedon then holds the real time of the write.
  if (name === "overriddencreatedon") return member(row, "createdon") ?? null;
  // A lookup column is written as `Name` or, if it can point to several tables, as `Name_table`, but is read as
  // `_name_value`. So the name is also tried with its last parts dropped.
  const parts = name.toLowerCase().split("_");
  const lookups = parts.map((_, dropped) => lookupPropertyName(parts.slice(0, parts.length - dropped).join("_")));
  return member(row, [name, ...lookups].find((column) => Object.hasOwn(row, column)) ?? name) ?? null;
}

/** Whether a lookup column's written value, such as `/contacts(…)`, points to the row whose id is stored in it. */
async function isSameLookup(rowPath: Json, storedId: Json, { read }: RowComparison): Promise<boolean> {
  if (typeof rowPath !== "string" || storedId === null) return rowPath === storedId;
  const [, entitySetName, address] = ROW_PATH.exec(rowPath.split(API_PATH).at(-1) ?? "") ?? [];
  if (address === undefined) return false;
  const id = readGuid(address);
  if (id) return id === storedId;

  // The row is named by an alternate key, so read it and look for the stored id among its columns. Its own lookup
  // columns (`_…`) are skipped, since they hold the ids of other rows.
  const referencedRow = await read(`${entitySetName}(${address.replace(/[^\w'.,=%-]+/g, percentEncode)})`);
  return Object.entries(referencedRow ?? {}).some(([column, value]) => value === storedId && !column.startsWith("_"));
}

async function isSameValue(column: string, written: Json, stored: Json, comparison: RowComparison): Promise<boolean> {
  if (areEqualOnceStored(written, stored)) return true;
  if (typeof written === "string" && typeof stored === "string") {
    const isKey = comparison.keyColumns.includes(column);
    return isKey ? foldId(written.trim()) === foldId(stored.trim()) : isSameText(written.trim(), stored.trim());
  }
  const [writtenNumber, storedNumber] = [written, stored].map(asDecimal);
  if (!writtenNumber || !storedNumber) return false;
  return roundsTo(column, writtenNumber, storedNumber, comparison);
}

/** A number may be written as text, which is how a sender keeps all the digits of a large number. */
function asDecimal(value: Json): Decimal | undefined {
  return toDecimal(value) ?? readDecimal(asName(value) ?? "");
}

/** Compares two texts, allowing for Dataverse storing GUIDs, lists of choices and times in a form of its own. */
function isSameText(written: string, stored: string): boolean {
  if (written === stored || readGuid(written) === stored) return true;
  const choicesIn = (text: string) => text.split(/, ?/).sort().join();
  if (CHOICES.test(written)) return choicesIn(written) === choicesIn(stored);

  const [writtenTime, storedTime] = [written, stored].map(readInstant).map((ticks) => ticks && writeInstant(ticks));
  if (!writtenTime || !storedTime) return false;
  // A date-only column drops the time of day, and any other column drops the fraction of a second.
  if (DATE_ONLY.test(stored)) return written.startsWith(stored) || writtenTime.startsWith(stored);
  return writtenTime.split(".")[0] === storedTime.split(".")[0];
}

/** Whether the written number, rounded to the column's decimal places, is the stored one. */
async function roundsTo(
  column: string,
  written: Decimal,
  stored: Decimal,
  { table, read }: RowComparison,
): Promise<boolean> {
  const storedPlaces = Math.max(0, stored.digits.length - stored.magnitude);
  const isSameWhenRounded = (places: number) => compareDecimals(roundDecimal(written, places), stored) === 0;
  if (compareDecimals(written, stored) === 0) return true;
  if (!isSameWhenRounded(storedPlaces)) return false;

  const definition = await read(`${definitionPath(table)}/Attributes(LogicalName='${column}')`);
  // With a PrecisionSource, a money column takes its decimal places from its currency or the environment.
  const places = member(definition, "PrecisionSource") ? undefined : member(definition, "Precision");
  return isSameWhenRounded(typeof places === "number" ? places : Math.max(storedPlaces, DEFAULT_DECIMAL_PLACES));
}
