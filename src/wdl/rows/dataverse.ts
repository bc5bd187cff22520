// How Dataverse stores values and names its errors. The real target and the drill's simulation share these facts.
import { type Json, writeJson } from "../../core/json.ts";
import { compareDecimals, toDecimal } from "../decimal.ts";

const ISO_TIME = /^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?$/;

/** The codes in the errors of the Dataverse Web API, which its connector passes on to a flow. */
export const DATAVERSE_ERROR_CODES = {
  noSuchRow: "0x80040217",
  duplicateRow: "0x80040237",
  duplicateKey: "0x80060892",
  versionMismatch: "0x80060882",
  expiredToken: "0x80044352",
};

/**
 * Whether two values are equal once Dataverse has stored them. It stores empty text as null, and drops a number's
 * trailing zeros and a time's fraction of a second.
 */
export function areEqualOnceStored(one: Json, other: Json): boolean {
  const [left, right] = [toDecimal(one), toDecimal(other)];
  if (left && right) return compareDecimals(left, right) === 0;
  return writeJson(storedForm(one)) === writeJson(storedForm(other));
}

function storedForm(value: Json): Json {
  if (value === "") return null;
  const ms = typeof value === "string" && ISO_TIME.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(ms) ? value : { second: Math.floor(ms / 1_000) };
}
