import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { HistoryStore, JobRecord, VerdictRecord } from "../../store/history/index.ts";

/** Where an event stands on one route. */
export interface RouteResult {
  route: string;
  state: JobState | "filtered" | "duplicate";
  reason: DeadLetterReason | null;
  /** Its latest job. For a duplicate, the job that has its key. */
  jobId: number | null;
}

export interface Fates {
  jobs: JobRecord[];
  verdicts: VerdictRecord[];
  endings: RouteResult[];
}

const MOST_JOBS = 1_000;

export async function readRouteResults({ jobs: jobRecords, events }: HistoryStore, seq: number): Promise<Fates> {
  const { items: jobs } = await jobRecords.list({ eventSeq: seq }, { limit: MOST_JOBS, order: "asc" });
  const verdicts = await events.verdicts(seq);
  const byRoute = new Map<string, RouteResult>();
  for (const { route, verdict, firstJobId } of verdicts)
    byRoute.set(route, { route, state: verdict, reason: null, jobId: firstJobId });
  for (const { route, state, reason, id } of jobs) byRoute.set(route, { route, state, reason, jobId: id });
  return { jobs, verdicts, endings: [...byRoute.values()].sort((a, b) => a.route.localeCompare(b.route)) };
}
