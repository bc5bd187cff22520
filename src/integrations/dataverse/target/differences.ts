// Dataverse does not give a value back as it was written, so a repeat has to be recognised in the form that it gives.

import { percentEncode } from "../../../clients/http/url.ts";
import { foldId, readGuid } from "../../../core/guid.ts";
import { asName, type Json, type JsonObject, member } from "../../../core/json.ts";
import { isStoredAlike } from "../../../wdl/rows/dataverse-values.ts";
import { compareDecimals, type Decimal, readDecimal, roundDecimal, toDecimal } from "../../../wdl/rows/decimal.ts";
import { readInstant, writeInstant } from "../../../wdl/rows/instant.ts";
import { API_PATH, definitionPath } from "../client/protocol.ts";
import { lookupName } from "../client/rows.ts";

const BINDING = /@odata\.bind$/;
const BOUND_ROW = /^\/?(\w+)\(([^/?]+)\)$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const CHOICES = /^\d+(?:, ?\d+)+$/;
/** What a column has unless its definition says otherwise, and what most currencies have. */
const USUAL_PLACES = 2;

export interface Comparison {
  table: string;
  /** The columns that the row was found by. Dataverse ignores letter case in them. */
  keyColumns: string[];
  /** Gives what is at a path of the Web API, if anything. */
  read(path: string): Promise<JsonObject | undefined>;
}

/** The columns in which the row does not hold what was written. One that cannot be compared is among them. */
export async function differences(written: JsonObject, row: JsonObject, comparison: Comparison): Promise<string[]> {
  const columns: string[] = [];
  for (const [key, value] of Object.entries(written)) {
    const name = key.replace(BINDING, "");
    // Any other annotation, such as @odata.type, is no value.
    if (name.includes("@")) continue;
    const held = heldIn(row, name);
    const isSame = await (name === key ? holds(name, value, held, comparison) : pointsTo(value, held, comparison));
    if (!isSame) columns.push(name);
  }
  return columns;
}

function heldIn(row: JsonObject, name: string): Json {
  // Writing this column sets createdon, and the column itself then holds the real time of the write.
  if (name === "overriddencreatedon") return member(row, "createdon") ?? null;
  // A lookup is written under its schema name, followed by the other table's name if it can point to several.
  const parts = name.toLowerCase().split("_");
  const lookups = parts.map((_, dropped) => lookupName(parts.slice(0, parts.length - dropped).join("_")));
  return member(row, [name, ...lookups].find((column) => Object.hasOwn(row, column)) ?? name) ?? null;
}

async function pointsTo(binding: Json, held: Json, { read }: Comparison): Promise<boolean> {
  if (typeof binding !== "string" || held === null) return binding === held;
  const [, set, address] = BOUND_ROW.exec(binding.split(API_PATH).at(-1) ?? "") ?? [];
  if (address === undefined) return false;
  const id = readGuid(address);
  if (id) return id === held;
  // The other row is named by an alternate key. Its own id is in the one column that is no lookup and holds this GUID.
  const other = await read(`${set}(${address.replace(/[^\w'.,=%-]+/g, percentEncode)})`);
  return Object.entries(other ?? {}).some(([column, value]) => value === held && !column.startsWith("_"));
}

async function holds(column: string, value: Json, held: Json, comparison: Comparison): Promise<boolean> {
  if (isStoredAlike(value, held)) return true;
  if (typeof value === "string" && typeof held === "string") {
    const isKey = comparison.keyColumns.includes(column);
    return isKey ? foldId(value.trim()) === foldId(held.trim()) : isSameText(value.trim(), held.trim());
  }
  // A number may be written as text, which is how a sender keeps all the digits of a large one.
  const [sent, stored] = [value, held].map((one) => toDecimal(one) ?? readDecimal(asName(one) ?? ""));
  return sent !== undefined && stored !== undefined && roundsTo(column, sent, stored, comparison);
}

function isSameText(sent: string, held: string): boolean {
  if (sent === held || readGuid(sent) === held) return true;
  const choicesIn = (text: string) => text.split(/, ?/).sort().join();
  if (CHOICES.test(sent)) return choicesIn(sent) === choicesIn(held);

  const [sentTime, heldTime] = [sent, held].map(readInstant).map((ticks) => ticks && writeInstant(ticks));
  if (!sentTime || !heldTime) return false;
  // A column for dates alone drops the time, and any other the fraction of a second.
  if (DATE.test(held)) return sent.startsWith(held) || sentTime.startsWith(held);
  return sentTime.split(".")[0] === heldTime.split(".")[0];
}

async function roundsTo(column: string, sent: Decimal, held: Decimal, { table, read }: Comparison): Promise<boolean> {
  const heldPlaces = Math.max(0, held.digits.length - held.magnitude);
  const isSameAt = (places: number) => compareDecimals(roundDecimal(sent, places), held) === 0;
  if (compareDecimals(sent, held) === 0) return true;
  if (!isSameAt(heldPlaces)) return false;
  const definition = await read(`${definitionPath(table)}/Attributes(LogicalName='${column}')`);
  // Money may take its places from its currency or the environment, and not from its column.
  const places = member(definition, "PrecisionSource") ? undefined : member(definition, "Precision");
  return isSameAt(typeof places === "number" ? places : Math.max(heldPlaces, USUAL_PLACES));
}
