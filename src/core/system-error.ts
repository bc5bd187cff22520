import { getSystemErrorMap } from "node:util";

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** The operating system's words for an error, such as "permission denied". Any other error is thrown again. */
export function systemCause(error: unknown): string {
  if (!(error instanceof Error && "errno" in error)) throw error;
  return getSystemErrorMap().get(Number(error.errno))?.[1] ?? String(codeOf(error));
}

/** For a promise's `catch`: gives undefined if the file or folder does not exist, and throws any other error again. */
export function ifAbsent(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
  return undefined;
}
