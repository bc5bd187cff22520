import { createHash, hash } from "node:crypto";
import type { Trigger } from "../../../../core/event.ts";
import type { Snapshot } from "../../../../core/file.ts";
import { Problem } from "../../../../core/problem.ts";
import type { TargetContext } from "../../../../core/target.ts";

/** What is to be written. */
export interface Content {
  size: number;
  /** SHA-256, in hex. */
  hash: string;
  type: string | null;
  /** Throws a problem, at the latest in place of ending, unless it has given exactly these bytes. */
  read(): AsyncIterable<Uint8Array>;
}

/** The event's file, or its body if it has none. */
export function contentOf({ file, payload }: Trigger, snapshots: TargetContext["snapshots"]): Content {
  if (!file) {
    const { bytes, contentType: type } = payload;
    return {
      size: bytes.length,
      hash: hash("sha256", bytes),
      type,
      async *read() {
        yield bytes;
      },
    };
  }
  const { snapshot, contentType: type } = file;
  if (!snapshot) throw notCopied();
  return { size: snapshot.size, hash: snapshot.hash, type, read: () => verified(snapshot, snapshots) };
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
