// Dataverse answers 412 both to a write that was done already and to one that conflicts with another. Comparing the
// stored row with the write tells which, allowing for the ways in which Dataverse changes a value as it stores it.

import { percentEncode } from "../../clients/http/url.ts";
import { foldId, readGuid } from "../../core/guid.ts";
import { asName, type Json, type JsonObject, member } from "../../core/json.ts";
import { compareDecimals, type Decimal, readDecimal, roundDecimal, toDecimal } from "../../wdl/decimal.ts";
import { DATAVERSE_ERROR_CODES, isStoredAlike } from "../../wdl/rows/dataverse.ts";
import { readInstant, writeInstant } from "../../wdl/rows/versions.ts";
import type { CallClassification } from "../http/classify.ts";
import { API_PATH, definitionPath, lookupName } from "./client.ts";
import type { DataverseTargetSettings } from "./row-write.ts";

const MAX_LISTED_COLUMNS = 20;
/** The decimal places of most currencies, and of a column unless its definition says otherwise. */
const DEFAULT_DECIMAL_PLACES = 2;
const BINDING_SUFFIX = /@odata\.bind$/;
const BOUND_ROW = /^\/?(\w+)\(([^/?]+)\)$/;
const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;
const CHOICES = /^\d+(?:, ?\d+)+$/;

interface RowComparison {
  table: string;
  /** The columns that the row was found by. Dataverse ignores letter case in them. */
  keyColumns: string[];
  /** Reads a path of the Web API. Undefined if nothing is there, or the read fails. */
  read(path: string): Promise<JsonObject | undefined>;
}

/** What a 412 with this error code means. `differing` is undefined if no row is stored at the write's address. */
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

/** The names can come from a payload, which must stay out of messages. So only well-formed column names are shown. */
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
    const name = key.replace(BINDING_SUFFIX, "");
    // An annotation other than a binding, such as @odata.type, is not a column.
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
  // A lookup is written under its schema name, followed by the other table's name if it can point to several tables.
  const parts = name.toLowerCase().split("_");
  const lookups = parts.map((_, dropped) => lookupName(parts.slice(0, parts.length - dropped).join("_")));
  return member(row, [name, ...lookups].find((column) => Object.hasOwn(row, column)) ?? name) ?? null;
}

/** Whether a binding such as `/contacts(…)` names the row whose id is stored. */
async function isSameLookup(binding: Json, storedId: Json, { read }: RowComparison): Promise<boolean> {
  if (typeof binding !== "string" || storedId === null) return binding === storedId;
  const [, setName, address] = BOUND_ROW.exec(binding.split(API_PATH).at(-1) ?? "") ?? [];
  if (address === undefined) return false;
  const id = readGuid(address);
  if (id) return id === storedId;

  // The binding uses an alternate key, so its row is read. That row's id is in a column that is not a lookup (`_…`).
  const bound = await read(`${setName}(${address.replace(/[^\w'.,=%-]+/g, percentEncode)})`);
  return Object.entries(bound ?? {}).some(([column, value]) => value === storedId && !column.startsWith("_"));
}

async function isSameValue(column: string, written: Json, stored: Json, comparison: RowComparison): Promise<boolean> {
  if (isStoredAlike(written, stored)) return true;
  if (typeof written === "string" && typeof stored === "string") {
    const isKey = comparison.keyColumns.includes(column);
    return isKey ? foldId(written.trim()) === foldId(stored.trim()) : isSameText(written.trim(), stored.trim());
  }
  // A number may be written as text, which is how a sender keeps all the digits of a large number.
  const [sent, held] = [written, stored].map((one) => toDecimal(one) ?? readDecimal(asName(one) ?? ""));
  return sent !== undefined && held !== undefined && roundsTo(column, sent, held, comparison);
}

/** Dataverse rewrites GUIDs, lists of choices and times in a form of its own. */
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

async function roundsTo(
  column: string,
  sent: Decimal,
  held: Decimal,
  { table, read }: RowComparison,
): Promise<boolean> {
  const heldPlaces = Math.max(0, held.digits.length - held.magnitude);
  const isSameAt = (places: number) => compareDecimals(roundDecimal(sent, places), held) === 0;
  if (compareDecimals(sent, held) === 0) return true;
  if (!isSameAt(heldPlaces)) return false;

  const definition = await read(`${definitionPath(table)}/Attributes(LogicalName='${column}')`);
  // With a PrecisionSource, a money column takes its decimal places from its currency or the environment.
  const places = member(definition, "PrecisionSource") ? undefined : member(definition, "Precision");
  return isSameAt(typeof places === "number" ? places : Math.max(heldPlaces, DEFAULT_DECIMAL_PLACES));
}
