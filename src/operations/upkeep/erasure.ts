// Erases the payloads of one subject on request. It imports only types from the store, so that the CLI can load this
// file without a database driver.
import type { SubjectData, UpkeepStore } from "../../store/upkeep/index.ts";
import type { SnapshotCollector } from "./snapshot-collector.ts";

export const MAX_JOBS_SHOWN = 100;

export interface ErasureRequest {
  subject: string;
  source?: string | undefined;
  actor: string;
  reason: string;
  dryRun?: boolean | undefined;
  previewId?: string | undefined;
}

/** Erases `subjectData`, unless this is a dry run, and reports how much was erased and how much is left. */
export async function eraseSubjectData(
  { erasures }: UpkeepStore,
  collector: SnapshotCollector,
  subjectData: SubjectData,
  { subject, source, actor, reason, dryRun }: ErasureRequest,
) {
  const { erasable, needed, unseen, routesWithValues, effectIds } = subjectData;
  const selection = { subject, ...(source === undefined ? {} : { source }) };
  const done = dryRun ? undefined : await erasures.erase(subjectData, { actor, reason, selection });
  const snapshots = erasable.flatMap(({ snapshotId }) => snapshotId ?? []);
  const { removed, obstacle } = done ? await collector.remove(snapshots) : { removed: snapshots.length };
  const jobs = needed.flatMap(({ unresolved }) => unresolved).slice(0, MAX_JOBS_SHOWN);
  return {
    erased: {
      payloads: erasable.length,
      snapshots: removed,
      lastValues: routesWithValues.length,
      results: effectIds.length,
    },
    left: {
      payloads: needed.length + unseen,
      snapshots: snapshots.length - removed,
      jobs: jobs.map(({ id, route, state }) => ({ id, route, state })),
    },
    notes: erasureNotes(subjectData, obstacle, done?.isScrubbed),
    auditId: done?.auditId ?? null,
  };
}

/** Tells the operator what an erasure leaves behind, and why. */
function erasureNotes(
  { needed, unseen, unconfirmedRoutes, isFile }: SubjectData,
  obstacle?: string,
  isScrubbed = true,
): string[] {
  const notes = [
    obstacle && `Snapshots are still in their storage, and are removed as soon as they can be. ${obstacle}`,
    needed.some(({ isBeingSplit }) => isBeingSplit) && "A file is still being split. Erase again once that has ended.",
    needed.some(({ unresolved }) => unresolved.length > 0) &&
      "Unresolved jobs still need their payloads. Let them finish, or decide on the dead letters, then erase again.",
    unseen > 0 && "Events of this subject came after the dry run, and are left. Erase again to take them.",
    unconfirmedRoutes.length > 0 &&
      `Last values stay on ${unconfirmedRoutes.join(", ")}: no event of this source ties them to it. Leave the source out to erase them.`,
    !isScrubbed &&
      "PostgreSQL's files hold the old rows until it has vacuumed and overwritten them, and its WAL until that is recycled.",
    isFile && "The original file is not touched. Its source's notes keep its path, size and hash while it is there.",
    "Ids, keys and versions stay with the history. Earlier backups still hold everything.",
  ];
  return notes.flatMap((note) => note || []);
}
