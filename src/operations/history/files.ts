import { LIVE_STATES } from "../../core/job.ts";
import { FILE_ENDS } from "../../core/watch.ts";
import type { PageRequest, RecordPage } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";
import type { FileRecord, SplitFailures } from "../../store/watching/index.ts";
import { type RouteResult, readRouteResults } from "./search.ts";

export const FILE_STATES = ["in-progress", ...FILE_ENDS] as const;
const NO_FAILURES: SplitFailures = { failedRows: 0, unsplittable: false };

type FilesStore = Pick<Store, "history" | "watching">;
type FileState = (typeof FILE_STATES)[number];

interface FileWithState extends FileRecord {
  state: FileState;
  /** What became of the original file, such as where it was moved to. */
  detail: string | null;
  routes: RouteResult[];
  split: SplitFailures | null;
  pickupMs: number | null;
  finishMs: number | null;
}

/** Lists the files that sources have taken, each with its state and its timings. */
export async function listFiles(
  store: FilesStore,
  source: string | undefined,
  page: PageRequest,
): Promise<RecordPage<FileWithState>> {
  const { items: records, next } = await store.watching.files.list(source, page);
  const failures = await store.watching.files.splitFailures(
    records.filter(isSplit).map(({ correlationId }) => correlationId),
  );
  const items: FileWithState[] = [];
  for (const record of records) {
    const changedAt = Date.parse(record.occurredAt ?? "");
    // The file server's clock may be ahead of this machine's.
    const pickupMs = Number.isNaN(changedAt) ? null : Math.max(0, record.receivedAt - changedAt);
    const progress = isSplit(record)
      ? progressByRows(failures.get(record.correlationId) ?? NO_FAILURES)
      : await progressByJobs(store, record);
    items.push({ ...record, ...progress, ...(await recordedStateOf(store, record, progress.state)), pickupMs });
  }
  return { items, next };
}

/** The file's state as its source recorded it. A store of format 1 recorded none, so `byJobs` is the fallback. */
async function recordedStateOf(store: FilesStore, record: FileRecord, byJobs: FileState) {
  // Read in this order, or a file that ends between the two reads would look neither in progress nor ended.
  const isInProgress = await store.watching.files.isInProgress(record);
  return (
    (await store.watching.files.endingOf(record)) ??
    ({ state: isInProgress ? "in-progress" : byJobs, detail: null } as const)
  );
}

/** A file that is split into rows has its own event id as its correlation id, which the rows' events share. */
const isSplit = ({ eventId, correlationId }: FileRecord): boolean => correlationId === eventId;

function progressByRows(split: SplitFailures) {
  const state: FileState = split.unsplittable || split.failedRows > 0 ? "failed" : "done";
  return { state, routes: [], split, finishMs: null };
}

async function progressByJobs(store: FilesStore, { seq, receivedAt }: FileRecord) {
  const { jobs, results } = await readRouteResults(store.history, seq);
  const state = jobs.length === 0 ? "filtered" : stateOfResults(results);
  const endedAt = Math.max(receivedAt, ...jobs.map(({ updatedAt }) => updatedAt));
  const finishMs = state === "done" || state === "failed" ? endedAt - receivedAt : null;
  return { state, routes: results, split: null, finishMs } as const;
}

function stateOfResults(results: RouteResult[]): FileState {
  const isAny = (states: readonly RouteResult["state"][]) => results.some(({ state }) => states.includes(state));
  if (isAny(LIVE_STATES)) return "in-progress";
  return isAny(["dead-lettered", "discarded"]) ? "failed" : "done";
}
