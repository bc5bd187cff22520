// Reads a snapshot from any storage, and checks it against the size and hash recorded when the file was copied.
import { createHash } from "node:crypto";
import type { Snapshot, SnapshotStorage } from "../core/file.ts";
import { Problem } from "../core/problem.ts";
import { codeOf } from "../core/system-error.ts";

export type SnapshotChunks = AsyncIterableIterator<Buffer>;

/**
 * Resolves once the first chunk has been read, so that an unreadable snapshot fails before anything is sent. The last
 * chunk is withheld unless size and hash are right, so no target gets the whole of a damaged snapshot.
 */
export async function readSnapshot(
  storage: Pick<SnapshotStorage, "read">,
  snapshot: Snapshot,
  signal: AbortSignal,
): Promise<SnapshotChunks> {
  const chunks = verifyChunks(await storage.read(snapshot.id), snapshot, signal);
  return withFirst(await chunks.next(), chunks);
}

async function* withFirst(first: IteratorResult<Buffer>, rest: SnapshotChunks): SnapshotChunks {
  if (!first.done) yield first.value;
  yield* rest;
}

async function* verifyChunks(
  content: AsyncIterable<Uint8Array>,
  { size, hash }: Snapshot,
  signal: AbortSignal,
): SnapshotChunks {
  const digest = createHash("sha256");
  let bytesLeft = size;
  try {
    for await (const chunk of content) {
      signal.throwIfAborted();
      digest.update(chunk);
      bytesLeft -= chunk.length;
      if (bytesLeft < 0 || (bytesLeft === 0 && digest.digest("hex") !== hash)) throw damaged();
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    }
  } catch (error) {
    throw error instanceof Problem ? error : unreadable(error);
  }
  if (bytesLeft > 0) throw damaged();
}

function damaged(): Problem {
  return new Problem({
    code: "snapshot-damaged",
    status: 500,
    problem: "The file's snapshot no longer has the size and hash that it was taken with.",
    mend: "Put it back from a backup, or hand in the file again.",
  });
}

/** Names only the error's code, since its message may hold a signed URL. */
function unreadable(error: unknown): Problem {
  return new Problem({
    code: "snapshots-unusable",
    status: 503,
    problem: `The file's snapshot could not be read (${codeOf(error) ?? "no cause was given"}).`,
    mend: "Check the storage that the snapshots setting names.",
  });
}
