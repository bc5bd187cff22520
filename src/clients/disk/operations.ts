// The file operations that a disk thread runs. Each is synchronous and closes its file, so the next operation on that
// file can run on any thread.
import {
  type BigIntStats,
  closeSync,
  constants,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";

/**
 * Flags that open a file without following a symbolic link or waiting for a named pipe's writer. The file may have been
 * replaced by either since its folder was listed.
 */
export const READ_PLAIN_FILE = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** What `lstat` says of a path, in a form that is cheap to pass between threads. */
export type PathStatus = (FileVersion & { kind: "file" }) | { kind: "folder" | "link" | "special" };

export interface FileVersion {
  /** Stays the same when the file is renamed. Null where files have no such id. */
  id: string | null;
  /** Changes whenever the content may have changed. */
  stamp: string;
  size: number;
  createdAt: number | null;
  modifiedAt: number;
  /** The `ctime`: when the file was last written or moved. A copying tool can set `modifiedAt`, but not this. */
  changedAt: number;
}

export type DiskOperations = typeof operations;

export const operations = {
  /** Undefined if nothing is at the path. A link is reported, not followed. */
  lstat(path: string): PathStatus | undefined {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && statusOf(stats);
  },

  /**
   * Reads at most `length` bytes of a regular file. `status` is taken afterwards, so it shows a write during the read.
   */
  read(path: string, position: number, length: number): { bytes: Uint8Array; status: PathStatus } {
    return withFile(openSync(path, READ_PLAIN_FILE), (file) => {
      const stats = fstatSync(file);
      const bytes = new Uint8Array(stats.isFile() ? Math.max(0, Math.min(length, stats.size - position)) : 0);
      const filled = bytes.length > 0 ? readSync(file, bytes, { position }) : 0;
      return { bytes: bytes.subarray(0, filled), status: statusOf(fstatSync(file, { bigint: true })) };
    });
  },

  /** Creates a file that only its owner can read. If these are its last bytes (`isLast`), it is synced to the disk. */
  create(path: string, bytes: Uint8Array, isLast: boolean): void {
    write(openSync(path, "w", 0o600), bytes, isLast);
  },

  /** Fails if the file is gone. The flag "a" would create a new file instead, which would lack the earlier chunks. */
  append(path: string, bytes: Uint8Array, isLast: boolean): void {
    write(openSync(path, constants.O_WRONLY | constants.O_APPEND), bytes, isLast);
  },

  /** Removes a file, or a folder with its contents. A missing path is no error. */
  remove(path: string): void {
    rmSync(path, { recursive: true, force: true });
  },
};

export function statusOf(stats: BigIntStats): PathStatus {
  if (!stats.isFile()) return { kind: stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "special" };
  const { ino, size, birthtimeNs, birthtimeMs, mtimeNs, mtimeMs, ctimeNs, ctimeMs } = stats;
  return {
    kind: "file",
    // Inode numbers are reused, so the creation time is added. The device number is left out: a remount changes it.
    id: ino === 0n ? null : `${ino}:${birthtimeNs || mtimeNs}`,
    stamp: `${ino}:${size}:${mtimeNs}@${ctimeNs}`,
    size: Number(size),
    createdAt: Number(birthtimeMs) || null,
    modifiedAt: Number(mtimeMs),
    changedAt: Number(ctimeMs),
  };
}

function write(opened: number, bytes: Uint8Array, isLast: boolean): void {
  withFile(opened, (file) => {
    writeFileSync(file, bytes);
    if (isLast) fsyncSync(file);
  });
}

function withFile<Result>(file: number, use: (file: number) => Result): Result {
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}
