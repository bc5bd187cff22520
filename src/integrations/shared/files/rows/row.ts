import { Payload } from "../../../../core/payload.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeSize } from "../../../../core/settings.ts";

export const MOST_ROW_BYTES = 2 ** 20;
export const MOST_ROW_LINES = 10_000;
export const MOST_COLUMNS = 1_000;

const JSON_TYPE = "application/json";
const UNREAD = Buffer.from("\n(This row could not be read. Remove this line when you correct it.)");

export interface Row {
  /** Where it starts, from 1. */
  line: number;
  /** JSON. A bad row's is its own text, and cannot be decoded until an operator has corrected it. */
  payload: Payload;
  /** Why it cannot be read, with no part of it. */
  defect?: string | undefined;
}

export const TOO_LARGE = `It is larger than ${writeSize(MOST_ROW_BYTES)}, and only its start is kept. Make it smaller.`;

export function goodRow(line: number, json: string): Row {
  return { line, payload: new Payload(Buffer.from(json), JSON_TYPE) };
}

/** Reprocessing delivers whatever decodes, and a bad row such as `42` would. That one gets a line that is not JSON. */
export function badRow(line: number, own: Uint8Array, defect: string): Row {
  const bytes = isJson(own) ? Buffer.concat([own, UNREAD]) : own;
  // With a value given, intake does not decode the bytes.
  return { line, payload: new Payload(bytes, JSON_TYPE, {}), defect };
}

/** A fault of the whole file. */
export function unsplittable(problem: string, mend: string): Problem {
  return new Problem({ code: "file-unsplittable", problem, mend });
}

function isJson(bytes: Uint8Array): boolean {
  try {
    new Payload(bytes, JSON_TYPE).decode();
    return true;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}
