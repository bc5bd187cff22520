// What a disk thread does. Each operation blocks, and leaves no file open, so any thread can do the next one.
import {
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
import { type Status, statusOf } from "./status.ts";

/** What has taken the file's name since it was looked at may be a link, or a pipe that never opens. */
export const READ_PLAIN_FILE = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export const operations = {
  /** Follows no link. */
  look(path: string): Status | undefined {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && statusOf(stats);
  },

  /** Gives up to `length` bytes of a plain file, and the status that it had once they were read. */
  read(path: string, position: number, length: number): { bytes: Uint8Array; status: Status } {
    return withFile(openSync(path, READ_PLAIN_FILE), (file) => {
      const stats = fstatSync(file);
      const bytes = new Uint8Array(stats.isFile() ? Math.max(0, Math.min(length, stats.size - position)) : 0);
      const filled = bytes.length > 0 ? readSync(file, bytes, { position }) : 0;
      return { bytes: bytes.subarray(0, filled), status: statusOf(fstatSync(file, { bigint: true })) };
    });
  },

  /** Begins a file that only its owner can read. With `isLast`, its bytes are on the disk afterwards. */
  create(path: string, bytes: Uint8Array, isLast: boolean): void {
    write(openSync(path, "w", 0o600), bytes, isLast);
  },

  /** Fails if the file has gone, where the flag "a" would begin another that lacks its start. */
  append(path: string, bytes: Uint8Array, isLast: boolean): void {
    write(openSync(path, constants.O_WRONLY | constants.O_APPEND), bytes, isLast);
  },

  /** Also all that is in a folder. What is not there is no error. */
  remove(path: string): void {
    rmSync(path, { recursive: true, force: true });
  },
};

export type Operations = typeof operations;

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
