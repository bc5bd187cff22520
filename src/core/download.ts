import type { CopiedFile } from "./file.ts";
import type { JsonObject } from "./json.ts";
import { duration } from "./settings.ts";

/** A link to a job's file. The link works without signing in, so it is a secret. */
export interface Download {
  file: CopiedFile;
  url: string;
  /** The secret last segment of the URL. */
  token: string;
  expiresAt: number;
}

export const linkFor = duration.prefault("1h").describe("How long a file's download link works.");

/** The download as JSON, for a flow or a consumer. */
export function downloadMessage({ file, url, token, expiresAt }: Download): JsonObject {
  const { name, path, contentType, snapshot } = file;
  const { size, hash } = snapshot;
  return { name, path, size, hash, contentType, url, token, expiresAt: new Date(expiresAt).toISOString() };
}
