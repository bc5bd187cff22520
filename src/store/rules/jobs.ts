// How a job is made, superseded or changed by upkeep, and which job of a lane may run. On an ordered route, the jobs of
// one subject form a lane, in which all but one are blocked.

import { type DeadLetterReason, type JobState, LIVE_STATES } from "../../core/job.ts";
import type { JobRow } from "../commit/cache.ts";
import type { Draft } from "../commit/draft.ts";
import type { DraftLane } from "../commit/draft-jobs.ts";

interface JobPlan {
  eventSeq: number;
  route: string;
  /** The size of the body that the job delivers, in bytes. */
  size: number;
  key: { value: string; keepMs: number } | null;
  idempotencyKey: string;
  priority: number;
  dueAt: number | null;
  ttlMs: number | null;
  lane: string | null;
  /** Set if the job starts as a dead letter. */
  deadLetter?: { reason: DeadLetterReason; detail: string } | undefined;
  /** The dead letter that the job is reprocessed from. */
  predecessor?: JobRow;
}

interface JobChange {
  id: number;
  /** If set, the job is changed only while it is in this state. */
  from?: JobState;
  to: Partial<JobRow>;
}

/**
 * Adds a job, which takes its key over from any earlier holder. A job in a lane starts blocked, until `unblockLanes`
 * frees it.
 */
export function addJob(draft: Draft, plan: JobPlan): JobRow {
  const { now } = draft;
  const { route, key, lane, deadLetter, predecessor } = plan;
  const job: JobRow = {
    id: draft.nextJobId(),
    event_seq: plan.eventSeq,
    route,
    state: deadLetter ? "dead-lettered" : "queued",
    reason: deadLetter?.reason ?? null,
    result: null,
    detail: deadLetter?.detail ?? null,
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
    possible_effects: predecessor && predecessor.had_no_effect === 0 ? 1 : 0,
    had_no_effect: 0,
  };
  draft.jobs.add(job);
  if (key) draft.rows.put("job_keys", { route, key: key.value, job_id: job.id, expires_at: now + key.keepMs });
  return job;
}

/** Ends a job that another job replaces, and frees its key. */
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

/**
 * Changes jobs that the caller has selected with its own SQL, and keeps the counters and lanes right. Says how many it
 * changed.
 */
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

/** Unblocks the right job in each lane in which a job has changed. */
export function unblockLanes(draft: Draft): void {
  for (const lane of draft.jobs.takeChangedLanes()) unblockLane(draft, lane);
  // Unblocking marks the lanes as changed again, but they need no second pass.
  draft.jobs.takeChangedLanes();
}

/** A job's position in its lane. A reprocessed job has the position of its dead letter. */
function placeOf(job: Pick<JobRow, "id" | "place">): number {
  return job.place ?? job.id;
}

/**
 * If no job of the lane is unblocked, unblocks the first. An unblocked job that has not begun gives way to an earlier,
 * reprocessed job.
 */
function unblockLane(draft: Draft, lane: DraftLane): void {
  const isInLane = (job: JobRow) => job.route === lane.route && job.lane === lane.subject && occupiesLane(job);
  const jobs = draft.jobs.headOf(lane, isInLane).sort((a, b) => placeOf(a) - placeOf(b));
  const active = jobs.find((job) => job.blocked === 0);
  const next = jobs.find((job) => job.blocked === 1);
  if (!next) return;
  if (active) {
    if (active.state !== "queued" || active.attempts > 0 || placeOf(active) < placeOf(next)) return;
    draft.jobs.update(active, { blocked: 1 });
  }
  draft.jobs.update(next, { blocked: 0 });
}

/**
 * Whether later jobs of the lane must wait for this one. A dead letter in doubt may have taken effect, so they wait for
 * the decision on it. Other dead letters block nothing.
 */
function occupiesLane({ state, reason }: JobRow): boolean {
  return LIVE_STATES.includes(state) || (state === "dead-lettered" && reason === "outcome-unknown");
}
