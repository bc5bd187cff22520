import type { BigIntStats } from "node:fs";

/** What the file system tells of a path, in a form that is cheap to pass between threads. */
export type Status = (FileVersion & { kind: "file" }) | { kind: "folder" | "link" | "special" };

export interface FileVersion {
  /** Stays with the file when it is renamed, where there is such a thing. */
  id: string | null;
  /** Changes whenever the content may have. */
  stamp: string;
  size: number;
  createdAt: number | null;
  modifiedAt: number;
  /** When it was last written or put here. Unlike `modifiedAt`, no tool can set it. */
  changedAt: number;
}

export function statusOf(stats: BigIntStats): Status {
  if (!stats.isFile()) return { kind: stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "special" };
  const { ino, size, birthtimeNs, birthtimeMs, mtimeNs, mtimeMs, ctimeNs, ctimeMs } = stats;
  return {
    kind: "file",
    // A file system gives a deleted file's number to the next new one. The device's number changes between mounts.
    id: ino === 0n ? null : `${ino}:${birthtimeNs || mtimeNs}`,
    stamp: `${ino}:${size}:${mtimeNs}@${ctimeNs}`,
    size: Number(size),
    createdAt: Number(birthtimeMs) || null,
    modifiedAt: Number(mtimeMs),
    changedAt: Number(ctimeMs),
  };
}
