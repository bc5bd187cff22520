// The snapshots inside a backup. Each is a header of fixed size, its bytes, and one byte that says if they were whole.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { Readable } from "node:stream";
import type { Snapshot, SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { PROBE } from "../watching/loose-snapshots.ts";
import { type BackupContents, damagedBackup } from "./seal.ts";

const HEADER_BYTES = 192;
const CHUNK_BYTES = 2 ** 18;
const [BROKEN, WHOLE] = [0, 1];

/** One that is missing or damaged is counted as lost. It must not stand in the way of every backup to come. */
export async function* packSnapshots(
  snapshots: AsyncIterable<Snapshot>,
  storage: SnapshotStorage,
  contents: BackupContents,
): AsyncGenerator<Uint8Array> {
  for await (const snapshot of snapshots) {
    const isProbe = snapshot.id === PROBE;
    const content = isProbe ? Readable.from([]) : await readIfThere(storage, snapshot.id);
    const isWhole = content !== undefined && (yield* packSnapshot(snapshot, content));
    if (content) contents.snapshotBytes += HEADER_BYTES + snapshot.size + 1;
    if (!isProbe) contents[isWhole ? "snapshots" : "lost"]++;
  }
}

async function* packSnapshot(
  { id, size, hash }: Snapshot,
  content: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array, boolean> {
  const digest = createHash("sha256");
  let left = size;
  yield Buffer.from(JSON.stringify({ id, size, hash }).padEnd(HEADER_BYTES));
  for await (const chunk of content) {
    digest.update(chunk);
    if (left > 0) yield chunk.subarray(0, left);
    left -= chunk.length;
  }
  for (; left > 0; left -= CHUNK_BYTES) yield Buffer.alloc(Math.min(left, CHUNK_BYTES));
  const isWhole = digest.digest("hex") === hash;
  yield Buffer.of(isWhole ? WHOLE : BROKEN);
  return isWhole;
}

/** The backup's seal must have been checked. A snapshot that the storage has already is not written over. */
export async function unpackSnapshots(
  backup: string,
  contents: BackupContents,
  storage: SnapshotStorage,
): Promise<void> {
  const handle = await open(backup);
  try {
    for (let at = contents.databaseBytes; at < contents.databaseBytes + contents.snapshotBytes; ) {
      const snapshot: Snapshot = JSON.parse(String(await readAt(handle, at, HEADER_BYTES)));
      const { id, size } = snapshot;
      if (!/^[\w-]+$/.test(id) || !(size >= 0)) throw damagedBackup(backup, "a snapshot's header is not valid");
      const start = at + HEADER_BYTES;
      const [state] = await readAt(handle, start + size, 1);
      if (state === WHOLE && !(await hasIntactCopy(storage, snapshot)))
        await storage.write(id, readRange(backup, start, size), size);
      at = start + size + 1;
    }
  } finally {
    await handle.close();
  }
}

async function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  return (await handle.read(Buffer.alloc(length), 0, length, position)).buffer;
}

async function* readRange(file: string, start: number, size: number): AsyncGenerator<Uint8Array> {
  if (size > 0) yield* createReadStream(file, { start, end: start + size - 1, highWaterMark: CHUNK_BYTES });
}

async function hasIntactCopy(storage: SnapshotStorage, { id, hash }: Snapshot): Promise<boolean> {
  const content = await readIfThere(storage, id);
  if (!content) return false;
  const digest = createHash("sha256");
  for await (const chunk of content) digest.update(chunk);
  return digest.digest("hex") === hash;
}

async function readIfThere(storage: SnapshotStorage, id: string): Promise<AsyncIterable<Uint8Array> | undefined> {
  try {
    return await storage.read(id);
  } catch (error) {
    if (error instanceof Problem && error.code === "snapshot-missing") return undefined;
    throw error;
  }
}
