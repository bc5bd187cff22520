// The file snapshots inside a backup. Each is stored as a header of fixed size, its bytes, and one byte that says
// whether those bytes matched the snapshot's hash.
import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { appendFile, type FileHandle, open } from "node:fs/promises";
import { Readable } from "node:stream";
import Database from "better-sqlite3";
import type { EventFile, Snapshot, SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { PROBE_MARK, PROBE_SNAPSHOT } from "../watching/files.ts";
import { type BackupContents, damagedBackup } from "./seal.ts";

const EVENTS_PER_READ = 500;

const HEADER_BYTES = 192;
const CHUNK_BYTES = 2 ** 18;
const [BROKEN, WHOLE] = [0, 1];

/**
 * Writes the snapshots that the database file `copy` refers to into the file `list`, since they can be many, and gives
 * their number. The empty snapshot that identifies a storage (`PROBE_SNAPSHOT`) is not counted. It comes last, so that
 * a storage which was only half restored lacks it and is refused.
 */
export async function writeSnapshotList(copy: string, list: string): Promise<number> {
  const add = (snapshots: Snapshot[]) =>
    appendFile(list, snapshots.map((snapshot) => `${JSON.stringify(snapshot)}\n`).join(""));
  const db = new Database(copy, { readonly: true });
  try {
    const after = db.prepare<[number], { seq: number; file: string }>(
      `select seq, file from events indexed by events_with_file where file is not null and seq > ? order by seq limit ${EVENTS_PER_READ}`,
    );
    let count = 0;
    for (let rows = after.all(0); rows.length > 0; rows = after.all(rows.at(-1)?.seq ?? 0)) {
      const snapshots = rows.flatMap(({ file }) => (JSON.parse(file) as EventFile).snapshot ?? []);
      await add(snapshots);
      count += snapshots.length;
    }
    const isProbed = db.prepare("select 1 from marks where name = ?").get(PROBE_MARK) !== undefined;
    await add(isProbed ? [{ id: PROBE_SNAPSHOT, size: 0, hash: hash("sha256", "") }] : []);
    return count;
  } finally {
    db.close();
  }
}

/** Does not use `readLines`, which in some releases of Node 24 throws on a file of more than about 1,000 lines. */
export async function* readSnapshotList(list: FileHandle): AsyncGenerator<Snapshot> {
  let rest = "";
  for await (const text of list.createReadStream({ encoding: "utf8" })) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * Gives the snapshots' bytes for a backup. A missing or damaged snapshot is only counted in `contents.lost`, since an
 * error would block every future backup.
 */
export async function* packSnapshots(
  snapshots: AsyncIterable<Snapshot>,
  storage: SnapshotStorage,
  contents: BackupContents,
): AsyncGenerator<Uint8Array> {
  for await (const snapshot of snapshots) {
    const isProbe = snapshot.id === PROBE_SNAPSHOT;
    const content = isProbe ? Readable.from([]) : await readIfThere(storage, snapshot.id);
    const isWhole = content !== undefined && (yield* packSnapshot(snapshot, content));
    if (content) contents.snapshotBytes += HEADER_BYTES + snapshot.size + 1;
    if (!isProbe) contents[isWhole ? "snapshots" : "lost"]++;
  }
}

/**
 * Writes a backup's snapshots to the storage, except those that it holds intact already. Check the backup's seal first.
 */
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
