// Finds events by an id, a key or a subject, and reads what became of an event on each route.
import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { EffectRecord } from "../../store/effects.ts";
import { type EventRecord, type HistoryStore, type SearchMatch, WHOLE_MATCHES } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";

const MAX_JOBS = 1_000;
const MAX_HITS = 25;

/** What has become of an event on one route. */
export interface RouteResult {
  route: string;
  state: JobState | "filtered" | "duplicate";
  reason: DeadLetterReason | null;
  /** The event's latest job on the route. For a duplicate, the earlier job that holds the same route key. */
  jobId: number | null;
}

interface SearchHit {
  event: EventRecord;
  matched: SearchMatch[];
  routes: RouteResult[];
}

/**
 * Finds the newest events whose id, route key, subject, correlation id or flow run id is `query`, also in lower and
 * upper case, since GUIDs are written in both. If there is none, finds events whose subject contains `query`, since
 * people know a file by a part of its path. Also finds the effects whose ledger key is `query`.
 */
export async function search(
  store: Pick<Store, "effects" | "history">,
  query: string,
): Promise<{ items: SearchHit[]; more: boolean; effects: EffectRecord[] }> {
  const matched = new Map<number, Set<SearchMatch>>();
  const effects: EffectRecord[] = [];
  const spellings = [...new Set([query, query.toLowerCase(), query.toUpperCase()])];
  for (const key of spellings)
    effects.push(...(await store.effects.records.list({ key }, { limit: MAX_HITS, order: "desc" })).items);
  const exactMatches = await store.history.search.find(spellings, MAX_HITS + 1);
  for (const match of WHOLE_MATCHES)
    for (const seq of exactMatches[match]) matched.set(seq, (matched.get(seq) ?? new Set()).add(match));
  if (matched.size === 0) {
    const found = await store.history.search.findBySubjectPart(query, MAX_HITS + 1);
    for (const seq of found) matched.set(seq, new Set(["subjectPart"]));
  }

  const items: SearchHit[] = [];
  for (const [seq, matches] of [...matched].sort(([a], [b]) => b - a).slice(0, MAX_HITS)) {
    const event = await store.history.events.find(seq);
    if (event)
      items.push({ event, matched: [...matches], routes: (await readRouteResults(store.history, seq)).results });
  }
  return { items, more: matched.size > MAX_HITS, effects };
}

/** The jobs that an event made, and for each route where it made none, the verdict: filtered or duplicate. */
export async function readJobsAndVerdicts({ jobs, events }: HistoryStore, seq: number) {
  const { items } = await jobs.list({ eventSeq: seq }, { limit: MAX_JOBS, order: "asc" });
  return { jobs: items, verdicts: await events.verdicts(seq) };
}

/** What `readJobsAndVerdicts` gives, summed up in `results` as one entry for each route. */
export async function readRouteResults(history: HistoryStore, seq: number) {
  const { jobs, verdicts } = await readJobsAndVerdicts(history, seq);
  const byRoute = new Map<string, RouteResult>();
  for (const { route, verdict, firstJobId } of verdicts)
    byRoute.set(route, { route, state: verdict, reason: null, jobId: firstJobId });
  for (const { route, state, reason, id } of jobs) byRoute.set(route, { route, state, reason, jobId: id });
  return { jobs, verdicts, results: [...byRoute.values()].sort((a, b) => a.route.localeCompare(b.route)) };
}
