// Versions in the form that the store compares: a letter for the kind, then text that sorts as the versions do.
import { readInstant, writeInstant } from "./instant.ts";

const NUMBER = /^(\d+)(?:\.(\d+))?$/;
/** Without the lookbehind, a long run of zeros in the middle would take quadratic time. */
const TRAILING_ZEROS = /(?<!0)0+$/;
/** Holds the number of digits in the longest version. */
const LENGTH_DIGITS = 3;

/** Dataverse's `W/"41"`, and SharePoint's `"{GUID},41"` and `"c:{GUID},41"`. Any other ETag is opaque. */
const COUNTING_ETAG = /^(?:W\/)?"(?:(?:c:)?\{?[\da-f-]{36}\}?,)?(\d+)"$/i;

/** Null for what has no order. An opaque ETag that happens to sort lower says nothing about which change came first. */
export function sortableVersion(version: string | null): string | null {
  if (version === null) return null;
  const [, whole, fraction = ""] = NUMBER.exec(COUNTING_ETAG.exec(version)?.[1] ?? version) ?? [];
  if (whole !== undefined) return sortableNumber(whole.replace(/^0+(?=\d)/, ""), fraction.replace(TRAILING_ZEROS, ""));
  const instant = readInstant(version);
  return instant === undefined ? null : `t${writeInstant(instant)}`;
}

export function readSortable(sortable: string): { type: "number" | "time"; value: string } {
  if (sortable.startsWith("t")) return { type: "time", value: sortable.slice(1) };
  return { type: "number", value: sortable.slice(1 + LENGTH_DIGITS) };
}

function sortableNumber(whole: string, fraction: string): string {
  return `n${String(whole.length).padStart(LENGTH_DIGITS, "0")}${whole}${fraction && `.${fraction}`}`;
}
