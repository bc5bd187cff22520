// A zip as a folder. Nothing is written to disk, and an entry is unpacked only when it is read.

import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { groupBy } from "../../core/collections.ts";
import { Problem } from "../../core/problem.ts";
import { formatNumber } from "../../core/text.ts";
import { type ExportFile, type ExportFolder, type ExportItem, sortedByName } from "./files.ts";
import { MAX_UNPACKED_BYTES, MAX_ZIP_BYTES, MAX_ZIP_DEPTH, MAX_ZIP_ENTRIES, requireBytesAtMost } from "./limits.ts";

const MAX_FOLDER_DEPTH = 64;

/**
 * How deep a zip lies in other zips. The outermost zip and all zips inside it share one `used`, so nesting cannot get
 * around a limit.
 */
export interface ZipNesting {
  depth: number;
  used: { entries: number; bytes: number };
}

interface PackedEntry {
  /** The rest of the entry's path, below the folder that is being listed. */
  names: string[];
  read: ExportFile["read"];
}

export async function openZip(
  file: ExportFile,
  outer?: ZipNesting,
): Promise<{ root: ExportFolder; nesting: ZipNesting }> {
  const nesting = { depth: (outer?.depth ?? 0) + 1, used: outer?.used ?? { entries: 0, bytes: 0 } };
  if (nesting.depth > MAX_ZIP_DEPTH) throw zipTooLarge(`Zips lie in each other more than ${MAX_ZIP_DEPTH} deep.`);
  const bytes = await file.read(MAX_ZIP_BYTES);
  const packed = await listEntries(bytes, nesting).catch(throwDamaged);
  return { root: folderOf(packed, file), nesting };
}

async function listEntries(bytes: Buffer, { used }: ZipNesting): Promise<PackedEntry[]> {
  const { fromBufferPromise, getFileNameLowLevel } = await import("yauzl");
  // Names are decoded below and not by yauzl, which would refuse the whole zip if one name began with a slash. Such a
  // name is harmless here, since nothing is written to disk.
  const zip = await fromBufferPromise(bytes, { decodeStrings: false });
  if (used.entries + zip.entryCount > MAX_ZIP_ENTRIES) {
    throw zipTooLarge(`The zip has more than ${formatNumber(MAX_ZIP_ENTRIES)} entries.`);
  }
  used.entries += zip.entryCount;
  const packed: PackedEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    const path = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const names = path.split("/").filter((name) => name !== "" && name !== ".");
    if (names.length > MAX_FOLDER_DEPTH)
      throw zipTooLarge(`The zip's folders nest more than ${MAX_FOLDER_DEPTH} deep.`);
    if (!path.endsWith("/")) packed.push({ names, read: (limit) => unpack(zip, entry, limit, used) });
  }
  return packed;
}

/** The entry's stated size can be relied on: yauzl stops reading an entry that grows past that size. */
async function unpack(zip: ZipFile, entry: Entry, maxBytes: number, used: ZipNesting["used"]): Promise<Buffer> {
  requireBytesAtMost(maxBytes, entry.uncompressedSize, "Unpacked, the file");
  requireBytesAtMost(MAX_UNPACKED_BYTES, used.bytes + entry.uncompressedSize, "Unpacked, the zip");
  if (entry.isEncrypted()) {
    throw new Problem({ code: "zip-encrypted", problem: "The zip has a password.", mend: "Unpack it first." });
  }
  used.bytes += entry.uncompressedSize;
  const bytes = await zip.openReadStreamPromise(entry).then(bytesOf).catch(throwDamaged);
  return crc32(bytes) === entry.crc32 ? bytes : throwDamaged(new Error("a file does not match its checksum"));
}

async function bytesOf(stream: Readable): Promise<Buffer> {
  return Buffer.concat(await stream.toArray());
}

function folderOf(
  packed: PackedEntry[],
  { name, at }: Pick<ExportItem, "name" | "at">,
  parent?: ExportFolder,
): ExportFolder {
  let items: ExportItem[] | undefined;
  const folder: ExportFolder = {
    kind: "folder",
    name,
    at,
    id: `${resolve(at.file)}/${at.entry ?? ""}`,
    parent: () => parent,
    list: async () => (items ??= itemsIn(folder, packed)),
  };
  return folder;
}

function itemsIn(folder: ExportFolder, packed: PackedEntry[]): ExportItem[] {
  const { file, entry } = folder.at;
  const named = (name: string) => ({ name, at: { file, entry: entry ? `${entry}/${name}` : name } });
  const parts = packed.map(({ names: [name = "", ...rest], read }) => ({ name, names: rest, read }));
  const files = parts
    .filter(({ names }) => names.length === 0)
    .map(({ name, read }): ExportFile => ({ kind: "file", ...named(name), folder, read }));
  const deeper = parts.filter(({ names }) => names.length > 0);
  const folders = [...groupBy(deeper, ({ name }) => name)].map(([name, inside]) =>
    folderOf(inside, named(name), folder),
  );
  return sortedByName([...files, ...folders]);
}

function zipTooLarge(problem: string): Problem {
  return new Problem({ code: "too-large", problem, mend: "Unpack it, and name the folders that hold flows." });
}

function throwDamaged(cause: unknown): never {
  if (cause instanceof Problem || !(cause instanceof Error)) throw cause;
  const problem = `The zip cannot be read: ${cause.message.replace(/\.$/, "")}.`;
  throw new Problem({ code: "zip-damaged", problem, mend: "Export or download it again." }, { cause });
}
