import { STATUS_CODES } from "node:http";

/** The word by which an action's `code` names an HTTP status, such as `NotFound`. */
export function statusName(statusCode: number): string {
  return STATUS_CODES[statusCode]?.replace(/\W/g, "") ?? String(statusCode);
}

export function statusCodeNamed(word: string): number | undefined {
  return Object.keys(STATUS_CODES)
    .map(Number)
    .find((statusCode) => statusName(statusCode).toLowerCase() === word.toLowerCase());
}
