// One interface for an export's files and folders, whether they are on a disk or in a zip, and a collector of read
// errors.

import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { memoised } from "../../core/collections.ts";
import { Problem } from "../../core/problem.ts";
import { systemCause } from "../../core/system-error.ts";
import { detectEncoding } from "../../core/text-encoding.ts";
import type { ExportLocation, ExportReadError } from "../definitions/model.ts";
import { MalformedDocument } from "./json-document.ts";
import { MAX_DOCUMENT_BYTES, requireBytesAtMost } from "./limits.ts";

interface Located {
  name: string;
  at: Pick<ExportLocation, "file" | "entry">;
}

export interface ExportFile extends Located {
  kind: "file";
  folder: ExportFolder;
  /** Refuses a file larger than `maxBytes` without reading it. */
  read(maxBytes: number): Promise<Buffer>;
}

export interface ExportFolder extends Located {
  kind: "folder";
  /** The same for every path that leads to this folder. */
  id: string;
  parent(): ExportFolder | undefined;
  list(): Promise<ExportItem[]>;
}

export type ExportItem = ExportFile | ExportFolder;

/** Finds a folder's item by name in any letter case. */
export async function findItem(folder: ExportItem, name: string): Promise<ExportItem | undefined> {
  return (await byLowerName(folder)).get(name.toLowerCase());
}

export async function itemsOf(item: ExportItem | undefined): Promise<ExportItem[]> {
  return item?.kind === "folder" ? item.list() : [];
}

export function sortedByName(items: ExportItem[]): ExportItem[] {
  return items.toSorted((one, other) => (one.name < other.name ? -1 : 1));
}

export async function openPath(path: string): Promise<ExportItem> {
  return (await stat(path)).isDirectory() ? folderAt(path) : fileAt(path, folderAt(dirname(path)));
}

export async function readText(file: ExportFile): Promise<string> {
  return decodeText(await file.read(MAX_DOCUMENT_BYTES));
}

/**
 * Reads UTF-8, or UTF-16 with a byte order mark, as PowerShell saves it. Invalid bytes are refused or, if `fatal` is
 * false, replaced.
 */
export function decodeText(bytes: Buffer, { fatal = true } = {}): string {
  const { encoding } = detectEncoding(bytes);
  try {
    return new TextDecoder(encoding, { fatal }).decode(bytes);
  } catch {
    const problem = `It is not ${encoding.toUpperCase()} text.`;
    throw new Problem({ code: "file-unusable", problem, mend: "Save it with the encoding UTF-8." });
  }
}

/** Collects read errors, so that one bad file stops no other. Each location is reported once. */
export class ReadErrors {
  readonly #byLocation = new Map<string, ExportReadError>();

  get all(): ExportReadError[] {
    return [...this.#byLocation.values()];
  }

  get count(): number {
    return this.#byLocation.size;
  }

  add(error: ExportReadError): void {
    const key = JSON.stringify(error.place);
    if (!this.#byLocation.has(key)) this.#byLocation.set(key, error);
  }

  async attempt<Result>({ at }: Pick<ExportItem, "at">, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      const place = { ...at, ...(error instanceof MalformedDocument && error.position) };
      const message =
        error instanceof Problem
          ? error.message
          : `It cannot be read: ${systemCause(error)}. Check the path and its permissions.`;
      this.add({ place, message });
      return undefined;
    }
  }
}

const byLowerName = memoised(async (folder: ExportItem) => {
  const items = await itemsOf(folder);
  return new Map(items.map((item) => [item.name.toLowerCase(), item]));
});

function folderAt(path: string, knownParent?: ExportFolder): ExportFolder {
  const id = resolve(path);
  let parent = knownParent;
  let items: Promise<ExportItem[]> | undefined;
  const folder: ExportFolder = {
    kind: "folder",
    id,
    name: basename(id),
    at: { file: path },
    parent: () => (parent ??= dirname(id) === id ? undefined : folderAt(join(path, ".."))),
    list: () => (items ??= itemsIn(folder)),
  };
  return folder;
}

/** A symbolic link counts as a file, so that a link to a parent folder cannot make the walk endless. */
async function itemsIn(folder: ExportFolder): Promise<ExportItem[]> {
  const entries = await readdir(folder.at.file, { withFileTypes: true });
  const items = entries
    .filter((entry) => entry.isDirectory() || entry.isFile() || entry.isSymbolicLink())
    .map((entry) => (entry.isDirectory() ? folderAt : fileAt)(join(folder.at.file, entry.name), folder));
  return sortedByName(items);
}

function fileAt(path: string, folder: ExportFolder): ExportFile {
  return {
    kind: "file",
    folder,
    name: basename(path),
    at: { file: path },
    async read(maxBytes) {
      requireBytesAtMost(maxBytes, (await stat(path)).size, "The file");
      return readFile(path);
    },
  };
}
