// The files in the data folder, and the free space on its disk.
import { existsSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Clock } from "../../core/clock.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";

const movedFile = (dataFolder: string): string => join(dataFolder, "MOVED.txt");

const CHECK_DISK_EVERY_MS = 250;

export function databaseFile(dataFolder: string): string {
  return join(dataFolder, "onceflow.db");
}

/** The folder for the copy of the database from which a backup is sent. */
export function backupFolder(dataFolder: string): string {
  return join(dataFolder, "backup-under-way");
}

/**
 * Keeps Onceflow from starting on a folder whose data was moved: two copies in use would each deliver the queued jobs.
 */
export function markAsMoved(dataFolder: string): void {
  const note = "This data was moved to PostgreSQL. Onceflow does not start on it while this file exists.\n";
  writeFileSync(movedFile(dataFolder), note, { flush: true });
}

export function refuseIfMoved(dataFolder: string): void {
  if (!existsSync(movedFile(dataFolder))) return;
  throw new Problem({
    code: "data-moved",
    problem: `The data in ${dataFolder} was moved to PostgreSQL. Using this copy would run its queued jobs again.`,
    mend: `Start with --database. Only if no node has ever run on PostgreSQL, delete ${movedFile(dataFolder)} to go back.`,
  });
}

export function freeBytesIn(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/**
 * Makes the check that throws a problem while the folder's disk is nearly full. New events are then refused, which
 * leaves the remaining space for the outcomes of the events already accepted.
 */
export function diskCheck(folder: string, minFreeBytes: number, clock: Clock): () => void {
  let checkedAt = Number.NEGATIVE_INFINITY;
  let freeBytes = 0;
  return () => {
    if (clock.elapsed() - checkedAt >= CHECK_DISK_EVERY_MS) {
      freeBytes = freeBytesIn(folder);
      checkedAt = clock.elapsed();
    }
    if (freeBytes >= minFreeBytes) return;
    throw new Problem({
      code: "disk-low",
      status: 503,
      retryAfterMs: 30_000,
      problem: `The data folder's disk has less than ${writeSize(minFreeBytes)} free, so no events are taken.`,
      mend: "Try again later. Its operator can make room, or lower limits.minFreeDisk.",
    });
  };
}
