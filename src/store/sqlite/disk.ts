import { statfsSync } from "node:fs";
import type { Clock } from "../../core/clock.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";

const CHECK_DISK_EVERY_MS = 250;

export function freeBytesIn(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/**
 * Makes the check that throws a problem while the folder's disk is nearly full. Events are refused from then on,
 * which leaves the last of the room for recording the outcomes of those already accepted.
 */
export function diskCheck(folder: string, minFreeBytes: number, clock: Clock): () => void {
  let lookedAt = Number.NEGATIVE_INFINITY;
  let freeBytes = 0;
  return () => {
    if (clock.elapsed() - lookedAt >= CHECK_DISK_EVERY_MS) {
      freeBytes = freeBytesIn(folder);
      lookedAt = clock.elapsed();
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
