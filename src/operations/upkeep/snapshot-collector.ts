import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { REMOVAL_BATCH } from "../../store/upkeep/index.ts";
import { PeriodicTask, type TaskContext } from "../periodic-task.ts";
import { MAX_SWEEP_MS } from "./retention.ts";

const REMOVALS_AT_ONCE = 8;
/**
 * A backup blocks the deletion of snapshots for this long, and keeps renewing that. If its node dies, the block lapses.
 */
const BLOCK_MS = 300_000;

export interface SnapshotCollectorOptions extends TaskContext<"watching" | "now"> {
  snapshots: SnapshotStorage;
  /** Rejects unless this node's snapshot storage is the one that holds the stored events' snapshots. */
  checkSnapshots(): Promise<void>;
}

interface SnapshotRemoval {
  removed: number;
  /** Why the remaining snapshots could not be removed, in whole sentences. */
  obstacle?: string | undefined;
}

/**
 * Deletes the snapshots (stored copies of files) that no event refers to. The store lists those as `unusedSnapshots`.
 */
export class SnapshotCollector {
  readonly #options: SnapshotCollectorOptions;

  constructor(options: SnapshotCollectorOptions) {
    this.#options = options;
  }

  async collect(stopping?: AbortSignal): Promise<void> {
    const { store, clock, log } = this.#options;
    const endsAt = clock.elapsed() + MAX_SWEEP_MS;
    while (!stopping?.aborted && clock.elapsed() < endsAt) {
      const ids = await store.watching.unusedSnapshots.dueForRemoval(await store.now(), REMOVAL_BATCH);
      const { removed, obstacle } = await this.remove(ids);
      if (obstacle) log.warn({ detail: obstacle }, "snapshots not removed");
      if (removed === 0 || ids.length < REMOVAL_BATCH) return;
    }
  }

  /**
   * Deletes these snapshots, to which no event may refer. Any that cannot be deleted stay in the store's list of unused
   * snapshots, for a later `collect`.
   */
  async remove(ids: string[]): Promise<SnapshotRemoval> {
    const { store, snapshots, checkSnapshots } = this.#options;
    if (ids.length === 0) return { removed: 0 };
    // Delete nothing while a backup runs. A backup that starts after this check is safe: no event refers to these
    // snapshots any more, so it does not include them.
    if (await store.watching.unusedSnapshots.isRemovalSuspended(await store.now()))
      return { removed: 0, obstacle: "A backup is under way." };

    const removed: string[] = [];
    let obstacle: string | undefined;
    const recordObstacle = (error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      obstacle ??= error.details.problem;
    };
    // Check the storage first: on a file share that is not mounted, every deletion would seem to succeed.
    await checkSnapshots().catch(recordObstacle);
    if (obstacle) return { removed: 0, obstacle };
    await pLimit(REMOVALS_AT_ONCE).map(ids, (id) => snapshots.remove(id).then(() => removed.push(id), recordObstacle));
    for (let start = 0; start < removed.length; start += REMOVAL_BATCH) {
      await store.watching.unusedSnapshots.forget(removed.slice(start, start + REMOVAL_BATCH));
    }
    return { removed: removed.length, obstacle };
  }

  /** Stops every node from deleting snapshots, until the returned function is called. */
  async blockDeletion(): Promise<() => Promise<void>> {
    const { unusedSnapshots } = this.#options.store.watching;
    const holder = randomUUID();
    const work = () => unusedSnapshots.suspendRemoval(holder, BLOCK_MS);
    await work();
    const renewals = new PeriodicTask({ name: "backup", everyMs: BLOCK_MS / 5, work }, this.#options);
    renewals.start();
    return async () => {
      await renewals.stop();
      // If the release fails, the hold expires by itself.
      await unusedSnapshots.resumeRemoval(holder).catch(() => {});
    };
  }
}
