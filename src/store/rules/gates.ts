// The gates that need stored state: the keys that a route's jobs hold, and what the route has stored of each subject
// (its "memory").
import { conflictOf, type EarlierJob, type KeyWindow, onKeyCollision, type Resemblance } from "../../core/identity.ts";
import { type JobState, UNRESOLVED_STATES } from "../../core/job.ts";
import type { EventDisposition, StartingReason } from "../../core/observer.ts";
import {
  isIncomparable,
  isLooping,
  isStale,
  isUnchanged,
  mayDebounce,
  NO_MEMORY,
  recentJobTimes,
  remember,
  type SubjectCheck,
  type SubjectMemory,
} from "../../core/subject.ts";
import type { AddedEvent, Draft } from "../commit/draft.ts";
import { DETAILS } from "../details.ts";
import type { MemoryQuery, NewJob, RouteMemory } from "../queue.ts";
import type { RowOf } from "../schema/index.ts";
import { addJob, supersede } from "./jobs.ts";

/** A stored event on its way to one route. */
interface GateInput {
  event: AddedEvent;
  job: NewJob;
  resemblance: Resemblance | undefined;
  /**
   * Set if the event is sent again with the same id and corrected content: the latest job that this id has made on the
   * route.
   */
  corrected: EarlierJob | undefined;
}

/** A new job that is no duplicate, with the earlier jobs whose place it would take. */
interface Candidate extends Pick<GateInput, "event" | "job"> {
  /** A job with the same key that has not been attempted yet. */
  replaced: EarlierJob | undefined;
  /** Jobs with the same key or event id that failed without effect. */
  failed: EarlierJob[];
  conflict: DeadLetterCause | undefined;
}

interface DeadLetterCause {
  reason: StartingReason;
  detail: string;
}

const LOOP: DeadLetterCause = { reason: "loop", detail: DETAILS.loop };
const INCOMPARABLE: DeadLetterCause = { reason: "invalid", detail: DETAILS.incomparable };

/** Appended to a subject's stored version once the subject has been deleted. */
const DELETED_SUFFIX = " deleted";

/** Makes the event's job on one route, or records why there is none. */
export function applyGates(draft: Draft, input: GateInput): EventDisposition {
  const { event, job, resemblance, corrected } = input;
  if (corrected && !corrected.hadNoEffect) {
    return recordVerdict(draft, input, "duplicate", DETAILS.duplicateId, corrected.id);
  }
  const holder = job.key ? keyHolder(draft, job.route, job.key.value, job.key) : undefined;
  const claim = holder && onKeyCollision(holder, job.key?.replaces === true);
  if (claim === "duplicate") return recordVerdict(draft, input, "duplicate", DETAILS.duplicateKey, holder?.id);

  const takesOverFrom = claim === "take-over" ? holder : undefined;
  const conflict = conflictOf(resemblance, { hasKey: job.key !== null, takesOverFrom });
  const conflictDetail = conflict ? DETAILS[conflict] : job.conflictDetail;
  const candidate: Candidate = {
    event,
    job,
    replaced: claim === "replace" ? holder : undefined,
    failed: [takesOverFrom, corrected].filter((earlier) => earlier !== undefined),
    conflict: conflictDetail === undefined ? undefined : { reason: "conflict", detail: conflictDetail },
  };
  if (job.subject) return applySubjectGates(draft, candidate, job.subject);
  if (job.defect !== null) return admitAsDeadLetter(draft, candidate, { reason: "invalid", detail: job.defect });
  if (candidate.conflict && !candidate.replaced) return admitAsDeadLetter(draft, candidate, candidate.conflict);
  admit(draft, candidate, job.delayMs === null ? null : draft.now + job.delayMs);
  return "queued";
}

/**
 * The job that holds a key, if any. Once the key has expired, its job still holds it until the job ends or, with
 * `lastsWithJob`, until retention removes the job.
 */
export function keyHolder(draft: Draft, route: string, key: string, window: KeyWindow): EarlierJob | undefined {
  const row = draft.rows.get("job_keys", route, key);
  if (!row) return undefined;
  const job = draft.jobs.earlier(row.job_id);
  if (row.expires_at > draft.now) return job;
  return job.state !== null && (window.lastsWithJob || UNRESOLVED_STATES.includes(job.state as JobState))
    ? job
    : undefined;
}

/** What the gates would find for an event on one route. It changes nothing. */
export function recall(draft: Draft, { route, subject, key }: MemoryQuery): RouteMemory {
  const row = subject === undefined ? undefined : draft.rows.get("subjects", route, subject);
  return {
    subject: readMemory(row),
    untriedJobId: untriedJobOf(draft, row),
    waitingSince: row?.waiting_since ?? null,
    keyHolder: (key && keyHolder(draft, route, key.value, key)) ?? null,
    now: draft.now,
  };
}

/** Applies the gates that remember a subject: stale versions, `changed`, debounce and the loop breaker. */
function applySubjectGates(draft: Draft, candidate: Candidate, check: SubjectCheck): EventDisposition {
  const { job, replaced, failed, conflict } = candidate;
  const { now } = draft;
  const row = draft.rows.get("subjects", job.route, check.subject);
  const before = readMemory(row);
  if (isStale(check, before)) return recordVerdict(draft, candidate, "filtered", DETAILS.stale);

  const after = remember(check, before);
  const waitingSince = row?.waiting_since ?? null;
  const save = (
    disposition: EventDisposition,
    jobTimes = before.jobTimes,
    jobId = row?.job_id ?? null,
    since = waitingSince,
  ) => {
    draft.rows.put("subjects", {
      route: job.route,
      subject: check.subject,
      version: after.version !== null && after.isDeleted ? after.version + DELETED_SUFFIX : after.version,
      last_values: after.values && JSON.stringify(after.values),
      job_times: JSON.stringify(jobTimes),
      job_id: jobId,
      waiting_since: since,
    });
    return disposition;
  };
  if (job.filtered !== undefined) return save(recordVerdict(draft, candidate, "filtered", job.filtered));
  if (job.defect !== null) return save(admitAsDeadLetter(draft, candidate, { reason: "invalid", detail: job.defect }));
  if (isIncomparable(check, before)) return save(admitAsDeadLetter(draft, candidate, INCOMPARABLE));
  // The `changed` gate is skipped when taking over from a failed job, whose values never reached the target.
  if (failed.length === 0 && isUnchanged(check, before)) {
    return save(recordVerdict(draft, candidate, "filtered", DETAILS.unchanged));
  }

  // A job that replaces an unattempted one causes no extra call, so it is not dead-lettered as a conflict, nor counted
  // towards a loop.
  const debounced = mayDebounce(check, waitingSince, now) ? untriedJobOf(draft, row) : null;
  const isAdditional = debounced === null && !replaced;
  if (isAdditional && conflict) return save(admitAsDeadLetter(draft, candidate, conflict));
  if (isAdditional && isLooping(check, before, now)) return save(admitAsDeadLetter(draft, candidate, LOOP));
  if (debounced !== null && debounced !== replaced?.id) supersede(draft, debounced, DETAILS.debounced);

  const since = debounced === null ? now : (waitingSince ?? now);
  const quietAt = check.debounce ? Math.min(now + check.debounce.waitMs, since + check.debounce.maxWaitMs) : now;
  const dueAt = Math.max(quietAt, since + (job.delayMs ?? 0));
  const jobTimes = recentJobTimes(check, before, now);
  if (check.loop && isAdditional) jobTimes.push(now);
  return save("queued", jobTimes, admit(draft, candidate, dueAt > now ? dueAt : null), since);
}

/**
 * Makes the job, supersedes the jobs that it replaces, and gives its id. If `deadLetter` is given, the job starts as a
 * dead letter.
 */
function admit(
  draft: Draft,
  { event, job, replaced, failed }: Candidate,
  dueAt: number | null,
  deadLetter?: DeadLetterCause,
): number {
  if (replaced) supersede(draft, replaced.id, DETAILS.superseded);
  for (const { id, state } of failed) if (state === "dead-lettered") supersede(draft, id, DETAILS.takenOver);
  const { route, key, idempotencyKey, priority, ttlMs, subject } = job;
  const { id } = addJob(draft, {
    eventSeq: event.row.seq,
    size: event.row.body.length,
    lane: subject?.ordered ? subject.subject : null,
    route,
    key,
    idempotencyKey,
    priority,
    ttlMs,
    dueAt,
    deadLetter,
  });
  event.jobs.push({ id, route });
  return id;
}

function admitAsDeadLetter(draft: Draft, candidate: Candidate, deadLetter: DeadLetterCause): EventDisposition {
  // An invalid job keeps the conflict in its detail, so that it is still known as a possible repeat when someone
  // reprocesses it.
  const conflictDetail = deadLetter.reason === "invalid" ? candidate.conflict?.detail : undefined;
  admit(
    draft,
    candidate,
    null,
    conflictDetail ? { ...deadLetter, detail: `${deadLetter.detail} ${conflictDetail}` } : deadLetter,
  );
  return deadLetter.reason;
}

function recordVerdict(
  draft: Draft,
  { event, job: { route } }: Pick<GateInput, "event" | "job">,
  verdict: "filtered" | "duplicate",
  detail: string,
  jobId?: number,
): EventDisposition {
  draft.rows.write("insert", "verdicts", { event_seq: event.row.seq, route, verdict, detail, job_id: jobId ?? null });
  return verdict;
}

function untriedJobOf(draft: Draft, subject: RowOf<"subjects"> | undefined): number | null {
  const id = subject?.job_id ?? null;
  return id !== null && draft.jobs.earlier(id).isUntried ? id : null;
}

function readMemory(row: RowOf<"subjects"> | undefined): SubjectMemory {
  if (!row) return NO_MEMORY;
  return {
    version: row.version?.replace(DELETED_SUFFIX, "") ?? null,
    isDeleted: row.version?.endsWith(DELETED_SUFFIX) ?? false,
    values: JSON.parse(row.last_values ?? "null"),
    jobTimes: JSON.parse(row.job_times),
  };
}
