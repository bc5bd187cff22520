import { createHash } from "node:crypto";
import { digest } from "../../../../core/crypto.ts";
import type { Trigger } from "../../../../core/event.ts";
import type { Snapshot } from "../../../../core/file.ts";
import { Problem } from "../../../../core/problem.ts";
import type { TargetContext } from "../../../../core/target.ts";

/** The bytes that a job writes. */
export interface FileContent {
  size: number;
  /** SHA-256, in hex. */
  hash: string;
  type: string | null;
  /** Gives the bytes. If they do not have that hash, it throws a problem, at the latest after the last chunk. */
  read(): AsyncIterable<Uint8Array>;
}

/** The event's file or, for an event with no file, the event's body. */
export function fileContentOf({ file, payload }: Trigger, snapshots: TargetContext["snapshots"]): FileContent {
  if (file) {
    const { snapshot, contentType: type } = file;
    if (!snapshot) throw notCopied();
    return { size: snapshot.size, hash: snapshot.hash, type, read: () => verified(snapshot, snapshots) };
  }
  const { bytes, contentType: type } = payload;
  async function* read(): AsyncGenerator<Uint8Array> {
    yield bytes;
  }
  return { size: bytes.length, hash: digest(bytes), type, read };
}

export async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const sum = createHash("sha256");
  for await (const chunk of bytes) sum.update(chunk);
  return sum.digest("hex");
}

async function* verified(snapshot: Snapshot, snapshots: TargetContext["snapshots"]): AsyncGenerator<Uint8Array> {
  const sum = createHash("sha256");
  for await (const chunk of await snapshots.read(snapshot.id)) {
    sum.update(chunk);
    yield chunk;
  }
  if (sum.digest("hex") !== snapshot.hash) throw damaged();
}

function notCopied(): Problem {
  return new Problem({
    code: "file-not-copied",
    problem: "The event's file was never copied, so there is nothing to write.",
    mend: "Discard this job, and have the source take the file anew.",
  });
}

function damaged(): Problem {
  return new Problem({
    code: "snapshot-damaged",
    problem: "The file's snapshot no longer has the bytes that were copied, so nothing was written.",
    mend: "Restore the snapshot, or have the source take the file anew.",
  });
}
