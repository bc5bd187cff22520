import { posix } from "node:path";
import { Problem } from "./problem.ts";

/** The copy of a file's bytes that Onceflow keeps. Targets read the copy, never the original. */
export interface Snapshot {
  id: string;
  size: number;
  /** SHA-256, in hex. */
  hash: string;
}

/** The file that an event stands for. Only a source can set it: nothing in a body or a header does. */
export interface EventFile {
  /** Relative to the source's folder, with forward slashes. */
  path: string;
  name: string;
  contentType: string;
  /** Null if the file was not copied, as when it is past the size limit. Its jobs cannot be delivered. */
  snapshot: Snapshot | null;
}

export type CopiedFile = EventFile & { snapshot: Snapshot };

export function isCopied(file: EventFile | undefined): file is CopiedFile {
  return file !== undefined && file.snapshot !== null;
}

/** A link to a job's file. The link works without signing in, so it is a secret. */
export interface Download {
  file: CopiedFile;
  url: string;
  /** The secret last segment of the URL. */
  token: string;
  expiresAt: number;
}

/** Offsets count from 0, and the range includes the byte at `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

export const ALL_BYTES: ByteRange = { start: 0, end: Number.POSITIVE_INFINITY };

/** Where snapshots are kept. A method that fails rejects with a problem. */
export interface SnapshotStorage {
  /** Where the storage is, in words for a message. It holds no secret. */
  location: string;
  /**
   * Resolves once the bytes are durable. `size` is the expected number of bytes. If reading `content` throws, this
   * rejects with that same error.
   */
  write(id: string, content: AsyncIterable<Uint8Array>, size: number, signal?: AbortSignal): Promise<void>;
  /**
   * Rejects with the problem `snapshot-missing` for an unknown id. Nothing is held open, so the caller need not read
   * the result.
   */
  read(id: string, range?: ByteRange): Promise<AsyncIterable<Uint8Array>>;
  /** Removes a snapshot, or what a failed write has left of it. A snapshot that is not there is no error. */
  remove(id: string): Promise<void>;
}

export function snapshotMissing(location: string): Problem {
  return new Problem({
    code: "snapshot-missing",
    status: 410,
    problem: `The file's snapshot is not in ${location}.`,
    mend: "Check that every node has the same snapshots setting, and that nothing else removes files there.",
  });
}

/** The prefix of the temporary names that Onceflow gives to files. */
export const TEMPORARY_PREFIX = ".onceflow-";

/** Limits in characters, chosen so that a file's name stays under 255 bytes even at four bytes a character. */
const MAX_STEM_LENGTH = 44;
const MAX_EXTENSION_LENGTH = 12;

/** Another path for a file whose name is taken: in the same folder, with the same extension, and unique to `token`. */
export function alternativePath(path: string, token: string): string {
  const { dir, name, ext } = posix.parse(path);
  const cut = (text: string, length: number) => [...text].slice(0, length).join("");
  const [stem, extension] = ext.length > MAX_EXTENSION_LENGTH ? [name + ext, ""] : [name, ext];
  return posix.join(dir, `${cut(stem, MAX_STEM_LENGTH)} (${token.slice(-12)})${extension}`);
}
