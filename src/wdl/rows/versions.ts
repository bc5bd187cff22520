// Puts the versions of a row in order, whether they are numbers, ETags or times.

import { Problem } from "../../core/problem.ts";
import { undefinedOn } from "../expressions/error.ts";
import { formatTimestamp } from "../expressions/time/format.ts";
import { readTimestamp } from "../expressions/time/parse.ts";

const NUMBER = /^(\d+)(?:\.(\d+))?$/;
/** Without the lookbehind, a long run of zeros in the middle would take quadratic time. */
const TRAILING_ZEROS = /(?<!0)0+$/;
/** The width of the prefix that gives a number's length, so that a longer number sorts after a shorter one. */
const LENGTH_DIGITS = 3;

/**
 * ETags that hold a counter: Dataverse's `W/"41"`, and SharePoint's `"{GUID},41"` and `"c:{GUID},41"`. Any other ETag
 * is opaque.
 */
const COUNTING_ETAG = /^(?:W\/)?"(?:(?:c:)?\{?[\da-f-]{36}\}?,)?(\d+)"$/i;

/**
 * Only ISO 8601 and HTTP dates count as times. Expressions read more forms, but 03/04/2030 could be in March or in
 * April, and 1.2.30 could be a release number.
 */
const UNAMBIGUOUS = /^(?:\d{4}-\d\d-\d\d|[A-Z][a-z]{2}, )/;

/**
 * A version in the form that the store compares: a letter for its kind, then text that sorts as the versions do. Null
 * for a version without order, such as an opaque ETag, whose sorting says nothing about which change came first.
 */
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

/** The time in ticks, or undefined if the text is no time. A time without a zone is taken to be UTC. */
export function readInstant(text: string): bigint | undefined {
  if (!UNAMBIGUOUS.test(text)) return undefined;
  // Digits of a second beyond the seventh are cut off, where expressions would round them: a feed's cursor that was
  // rounded up could skip a row.
  return undefinedOn(Problem, () => readTimestamp(text.replace(/(\.\d{7})\d+/, "$1")).ticks);
}

/** Writes ISO 8601 of a fixed width, so that the texts sort as the times do. */
export function writeInstant(ticks: bigint): string {
  return formatTimestamp({ ticks, zone: "Z" }, "o");
}

function sortableNumber(whole: string, fraction: string): string {
  return `n${String(whole.length).padStart(LENGTH_DIGITS, "0")}${whole}${fraction && `.${fraction}`}`;
}
