// How a job begins, and how it is changed or ended by anything but an attempt.
import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { Draft } from "../commit/draft.ts";
import type { JobRow } from "../commit/draft-jobs.ts";

export interface JobPlan {
  eventSeq: number;
  route: string;
  /** Of the body that it delivers. */
  size: number;
  key: { value: string; keepMs: number } | null;
  idempotencyKey: string;
  priority: number;
  dueAt: number | null;
  ttlMs: number | null;
  lane: string | null;
  /** Set if it starts as a dead letter. */
  deadLetter?: { reason: DeadLetterReason; detail: string } | undefined;
  /** The dead letter whose place it takes. */
  predecessor?: JobRow;
}

/** It takes its key, whoever had that. In a lane, it is blocked until the turn is passed to it. */
export function addJob(draft: Draft, plan: JobPlan): JobRow {
  const { now } = draft;
  const { route, key, lane, deadLetter: ending, predecessor } = plan;
  const job: JobRow = {
    id: draft.nextJobId(),
    event_seq: plan.eventSeq,
    route,
    state: ending ? "dead-lettered" : "queued",
    reason: ending?.reason ?? null,
    result: null,
    detail: ending?.detail ?? null,
    key: key?.value ?? null,
    idempotency_key: plan.idempotencyKey,
    priority: plan.priority,
    attempts: 0,
    created_at: now,
    updated_at: now,
    due_at: plan.dueAt,
    expires_at: plan.ttlMs === null ? null : now + plan.ttlMs,
    deadline_at: null,
    lease_token: null,
    holder: null,
    requeued_from: predecessor?.id ?? null,
    lane,
    place: predecessor && lane !== null ? placeOf(predecessor) : null,
    blocked: lane === null ? 0 : 1,
    wait: null,
    overtaken: predecessor?.overtaken ?? null,
    size: plan.size,
    doubts: predecessor && predecessor.had_no_effect === 0 ? 1 : 0,
    had_no_effect: 0,
  };
  draft.jobs.add(job);
  if (key) draft.rows.put("job_keys", { route, key: key.value, job_id: job.id, expires_at: now + key.keepMs });
  return job;
}

/** Ends a job that another takes the place of. It gives up its key. */
export function supersede(draft: Draft, id: number, detail: string): void {
  const job = draft.jobs.find(id);
  if (!job || job.state === "superseded") return;
  freeKey(draft, job);
  draft.jobs.update(job, { state: "superseded", detail, updated_at: draft.now });
}

export function freeKey(draft: Draft, job: JobRow): void {
  if (job.key !== null && holdsItsKey(draft, job)) draft.rows.delete("job_keys", job.route, job.key);
}

export function holdsItsKey({ rows }: Draft, { id, route, key }: JobRow): boolean {
  return key !== null && rows.get("job_keys", route, key)?.job_id === id;
}

/** Where it stands in its lane. A reprocessed job stands where its dead letter did. */
export function placeOf(job: Pick<JobRow, "id" | "place">): number {
  return job.place ?? job.id;
}

export interface JobChange {
  id: number;
  /** Unless it is in this state, it stays as it is. */
  from?: JobState;
  to: Partial<JobRow>;
}

/** For upkeep, which finds its jobs by queries of its own. Counters and lanes follow. Says how many it changed. */
export function changeJobs(draft: Draft, changes: JobChange[]): number {
  let count = 0;
  for (const { id, from, to } of changes) {
    const job = draft.jobs.find(id);
    if (!job || job.state !== (from ?? job.state)) continue;
    draft.jobs.update(job, to);
    count++;
  }
  return count;
}

export function supersedeJobs(draft: Draft, { ids, detail }: { ids: number[]; detail: string }): null {
  for (const id of ids) supersede(draft, id, detail);
  return null;
}
