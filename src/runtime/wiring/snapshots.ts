import { join, resolve } from "node:path";
import { Readable } from "node:stream";
import { FolderSnapshots } from "../../clients/disk/snapshots.ts";
import { systemClock } from "../../core/clock.ts";
import type { SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { BlobSnapshots } from "../../integrations/blob/snapshots.ts";
import type { Store } from "../../store/store.ts";
import { PROBE_MARK, PROBE_SNAPSHOT } from "../../store/watching/index.ts";
import type { Configuration } from "../configuration/schema.ts";

export function snapshotStorage({ snapshots, folder, limits }: Configuration, dataFolder: string): SnapshotStorage {
  if (snapshots?.type === "blob") return new BlobSnapshots(snapshots, systemClock);
  const path = snapshots ? resolve(folder, snapshots.path) : join(resolve(dataFolder), "snapshots");
  return new FolderSnapshots(path, limits.minFreeDisk);
}

/**
 * Rejects unless this node reaches the same snapshot storage as the other nodes and earlier starts. The first start
 * leaves an empty snapshot there, which every later start must find.
 */
export async function checkSnapshots(
  storage: SnapshotStorage,
  store: Pick<Store, "monitoring" | "isShared">,
  isConfigured: boolean,
): Promise<void> {
  if (store.isShared && !isConfigured) throw snapshotsNotShared();
  if (!(await store.monitoring.marks.all()).has(PROBE_MARK)) {
    await storage.write(PROBE_SNAPSHOT, Readable.from([]), 0);
    await store.monitoring.marks.raise(PROBE_MARK, 1);
  }
  try {
    await storage.read(PROBE_SNAPSHOT);
  } catch (error) {
    throw error instanceof Problem && error.code === "snapshot-missing" ? wrongStorage(storage.location) : error;
  }
}

export function snapshotsNotShared(): Problem {
  return new Problem({
    code: "snapshots-not-shared",
    problem: "On PostgreSQL any node may deliver a file, so its snapshot has to be where all of them can read it.",
    mend: "Set snapshots to a shared folder, as in snapshots: { type: folder, path: /mnt/snapshots }, or to Blob Storage. For a single node, a local folder will do.",
  });
}

function wrongStorage(location: string): Problem {
  return new Problem({
    code: "snapshots-elsewhere",
    problem: `${location} is not where the snapshots of this installation are: its file "${PROBE_SNAPSHOT}" is missing.`,
    mend: "Give every node the same storage, mount it, or copy the old one there whole. If that is lost, see docs/reference/files.md.",
  });
}
