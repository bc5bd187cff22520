import type { JobState } from "../../core/job.ts";
import type { Holdings, UpkeepStore } from "../../store/upkeep/index.ts";
import type { Collector } from "./collector.ts";

export const MOST_JOBS_SHOWN = 100;

export interface ErasureRequest {
  subject: string;
  source?: string | undefined;
  actor: string;
  reason: string;
  dryRun?: boolean | undefined;
  previewId?: string | undefined;
}

export interface ErasureReport {
  erased: { payloads: number; snapshots: number; lastValues: number; results: number };
  left: { payloads: number; snapshots: number; jobs: { id: number; route: string; state: JobState }[] };
  /** What else remains, and why. */
  notes: string[];
  /** Null for a dry run. */
  auditId: number | null;
  /** The preview that a dry run made, or that an erasure was bound to. */
  previewId: string | null;
}

export async function erase(
  upkeep: UpkeepStore,
  collector: Collector,
  holdings: Holdings,
  request: ErasureRequest,
): Promise<Omit<ErasureReport, "previewId">> {
  const { subject, source, actor, reason, dryRun } = request;
  const { erasable, needed, unseen, remembering, untied, effectIds } = holdings;
  const selection = { subject, ...(source === undefined ? {} : { source }) };
  const done = dryRun ? undefined : await upkeep.erasures.erase(holdings, { actor, reason, selection });
  const snapshots = erasable.flatMap(({ snapshotId }) => snapshotId ?? []);
  const { removed, obstacle } = done ? await collector.remove(snapshots) : { removed: snapshots.length };

  const notes: string[] = [];
  if (obstacle) notes.push(`Snapshots are still in their storage, and are removed as soon as they can be. ${obstacle}`);
  if (needed.some(({ isBeingSplit }) => isBeingSplit)) {
    notes.push("A file is still being split. Erase again once that has ended.");
  }
  if (needed.some(({ unresolved }) => unresolved.length > 0)) {
    notes.push(
      "Unresolved jobs still need their payloads. Let them finish, or decide on the dead letters, then erase again.",
    );
  }
  if (unseen > 0) notes.push("Events of this subject came after the dry run, and are left. Erase again to take them.");
  if (untied.length > 0) {
    notes.push(
      `Last values stay on ${untied.join(", ")}: no event of this source ties them to it. Leave the source out to erase them.`,
    );
  }
  if (done?.isScrubbed === false) {
    notes.push(
      "PostgreSQL's files hold the old rows until it has vacuumed and overwritten them, and its WAL until that is recycled.",
    );
  }
  if (holdings.isFile) {
    notes.push("The original file is not touched. Its source's notes keep its path, size and hash while it is there.");
  }
  notes.push("Ids, keys and versions stay with the history. Earlier backups still hold everything.");

  const jobs = needed.flatMap(({ unresolved }) => unresolved).slice(0, MOST_JOBS_SHOWN);
  return {
    erased: {
      payloads: erasable.length,
      snapshots: removed,
      lastValues: remembering.length,
      results: effectIds.length,
    },
    left: {
      payloads: needed.length + unseen,
      snapshots: snapshots.length - removed,
      jobs: jobs.map(({ id, route, state }) => ({ id, route, state })),
    },
    notes,
    auditId: done?.auditId ?? null,
  };
}
