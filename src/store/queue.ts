// The `Queue` interface and its types. Each method is atomic. Calls made close together share one commit, in which they
// take effect in order. Callers give durations, never times: only the store's clock counts.

import { DAY_MS } from "../core/clock.ts";
import type { SourcedFields } from "../core/event.ts";
import type { EarlierJob, Identity, KeyWindow, Recognition } from "../core/identity.ts";
import type { DeadLetterReason, Lease, Outcome, Wait } from "../core/job.ts";
import type { NextStep, RetryPolicy } from "../core/next-step.ts";
import type { EventDisposition } from "../core/observer.ts";
import type { SubjectCheck, SubjectMemory } from "../core/subject.ts";

/**
 * An event's body, and what came with it, as stored. `headers`, `queries` (the URL's query parameters) and `file` are
 * JSON objects, as text.
 */
export interface StoredTrigger {
  body: Uint8Array;
  contentType: string | null;
  headers: string;
  queries: string;
  file?: string | null | undefined;
}

export interface JobKey extends KeyWindow {
  value: string;
  /**
   * Whether the new job supersedes a holder of the key that has not been attempted yet, instead of being its duplicate.
   */
  replaces: boolean;
}

export interface NewJob {
  route: string;
  key: JobKey | null;
  idempotencyKey: string;
  priority: number;
  delayMs: number | null;
  ttlMs: number | null;
  /** Why the event is invalid for this route. Such a job starts as an `invalid` dead letter. */
  defect: string | null;
  /** Why the source takes the event for a possible repeat. Such a job starts as a `conflict` dead letter. */
  conflictDetail?: string | undefined;
  /** Set if the route stores state for each subject: for versions, changed values, debouncing, loops or order. */
  subject?: SubjectCheck | undefined;
  /**
   * Why a gate at intake filtered the event out. No job is made, but what the route stores of the subject, such as its
   * version, is still updated.
   */
  filtered?: string | undefined;
}

export interface EventToStore extends SourcedFields, StoredTrigger, Identity {
  idScope: string;
  /** `jobs` and `filtered` are recorded unless the event is a duplicate. */
  jobs: NewJob[];
  filtered: { route: string; detail: string }[];
}

/**
 * A commit takes no further `accept` once it has about this many rows to write, so that no caller waits long for it. It
 * also takes at most this many other commands.
 */
export const ROWS_PER_COMMIT = 10_000;

/** Roughly how many rows storing the event writes. A large body counts for as many rows as take the same time. */
export function rowsOf({ jobs, filtered, body }: EventToStore): number {
  return Math.max(1, jobs.length + filtered.length) + (body.length >> 12);
}

export interface StoredNote {
  kind: string;
  key: string;
  /** JSON, or null to remove the note. */
  value: string | null;
  /**
   * The range of events whose outcome the source wants to learn through this note, as indexes into the events of the
   * same `accept`.
   */
  awaits: [first: number, last: number] | null;
}

/** How far a source that polls or watches has come. This is committed together with its events, or not at all. */
export interface SourceProgress {
  source: string;
  /** Who holds the lease on watching the source. If the lease has passed to another holder, the `accept` is refused. */
  holder: string;
  /** No two notes have the same kind and key. */
  notes: StoredNote[];
  /**
   * The ids of the snapshots that the events refer to. They are taken out of `loose_snapshots`, so that they are not
   * removed as unused.
   */
  snapshots: string[];
}

/** The duty to watch a source is named by this prefix and the source's name. */
export const WATCH_DUTY = "watch/";

export interface Acceptance {
  seq: number;
  /** For a duplicate, the correlation id of the event that it repeats. Null for any other event. */
  firstCorrelationId: string | null;
  /** What became of each of the event's `jobs`. Empty for a duplicate. */
  dispositions: EventDisposition[];
}

export interface RouteLimits {
  route: string;
  /** The most jobs that are processing or waiting, over all nodes. */
  concurrency: number;
  /** Leaves waiting jobs out of `concurrency`, for a target on which nothing runs while a job waits. */
  waitsAreFree?: boolean | undefined;
  /** The least time between the starts of two jobs, over all nodes. */
  spacingMs: number | null;
  /** The most jobs started in a day, from midnight UTC. After that many, the route is paused until the next day. */
  budget?: number | undefined;
  /** The most jobs that this claim starts. */
  maxStarts?: number | undefined;
  deadlineMs: number;
}

/**
 * The day, counted from 1970, against whose budget a job that starts `now` is counted. `lastCounted` is the day of the
 * last start, so that setting the clock back over midnight does not renew the budget.
 */
export function budgetDay(lastCounted: number | null, now: number): number {
  const today = Math.floor(now / DAY_MS);
  return lastCounted === today + 1 ? lastCounted : today;
}

/** The wait before a paused route's next probe equals the time that it has been paused, within these bounds. */
export const PROBE_GAP_MS = { min: 1_000, max: 60_000 };

/**
 * A paused route's probe is the least recently tried of this many ready jobs, so that one bad job cannot keep the route
 * paused.
 */
export const PROBE_CANDIDATES = 100;

/**
 * A rate-limited route may make up for starts that it missed this recently, so that late timers and commits do not
 * lower a high rate.
 */
export const CATCH_UP_MS = 20;

/**
 * The most jobs of a route that one claim expires, or finds due. Renaming and removing a route use batches of this size
 * too.
 */
export const SWEEP_BATCH = 1_000;

/** A claim takes no further job of a route once their bodies come to this size. The next claim goes on at once. */
export const CLAIM_BYTES = 8 * 2 ** 20;

export interface ClaimRequest {
  /** A new, unique value. The caller makes it, so that it can `release` a claim whose answer it did not get. */
  token: string;
  /** Names the worker. One lease covers all of a worker's jobs, and a worker never recovers its own. */
  holder: string;
  leaseMs: number;
  routes: RouteLimits[];
  /** Whether to take over jobs whose lease has run out. */
  recover: boolean;
}

/** What a worker needs of a job's event. */
export type ClaimedEvent = StoredTrigger & SourcedFields;

export interface ClaimedJob extends Lease {
  /** Counts from 1. */
  attempt: number;
  /**
   * What the worker is to do:
   * - `call`: make the attempt.
   * - `probe`: make the attempt, to find out whether the route's pause can end.
   * - `recover`: another worker began the attempt and lost its lease. Settle the attempt as `unknown`.
   * - `follow-up`: check on what the job waits for. The job stays `waiting` meanwhile.
   */
  task: "call" | "probe" | "recover" | "follow-up";
  wait: Wait | null;
  idempotencyKey: string;
  createdAt: number;
  untilDeadlineMs: number;
  /**
   * If an operator has corrected the job, the event has the corrected body. For a job to recover, the body is empty.
   */
  event: ClaimedEvent;
}

export interface RouteClaim<Job = ClaimedJob> {
  route: string;
  jobs: Job[];
  /** Queued jobs that this claim dead-lettered because their time to live or deadline had passed. */
  expired: { jobId: number; reason: DeadLetterReason }[];
  /** When to claim again, because a delay, deadline, lease or rate limit runs out. Null if none will. */
  wakeInMs: number | null;
  /** The jobs still queued. */
  backlog: number;
}

export type ClaimRelease = Pick<ClaimRequest, "token" | "holder">;

export interface LeaseRenewal {
  holder: string;
  leases: Lease[];
  leaseMs: number;
}

export interface Settlement extends Lease {
  outcome: Outcome;
  next: NextStep;
  /** Gives the job this long from now, in place of its deadline. */
  deadlineInMs?: number | undefined;
}

export type SettleResult = "settled" | "lease-lost";

/** The token with which a flow's callback or a consumer can end one attempt. Only its hash is stored. */
export interface AttemptToken extends Lease {
  hash: string;
}

export interface AttemptReport {
  hash: string;
  /** A digest of the report, which tells a repeat of it from a different report. */
  digest: string;
  outcome: Outcome;
  retry: RetryPolicy;
  /** In [0, 1). */
  jitter: number;
}

export type ReportResult =
  | { result: "unknown" | "used" | "expired" }
  | { result: "repeated"; jobId: number; next: NextStep }
  | {
      result: "settled";
      jobId: number;
      next: NextStep;
      route: string;
      attempt: number;
      createdAt: number;
      wasInDoubt: boolean;
    };

export type LockExtension =
  { result: "unknown" | "used" | "expired" | "at-deadline" } | { result: "extended"; jobId: number; until: number };

/** What `accept` would find for an event on one route. */
export interface RouteMemory {
  subject: SubjectMemory;
  /** The subject's latest job, if it is queued and has not been attempted. */
  untriedJobId: number | null;
  /** The arrival time of the first of the events that debouncing has merged into the subject's latest job. */
  waitingSince: number | null;
  /** The job that holds the key. */
  keyHolder: EarlierJob | null;
  /** By the store's clock. */
  now: number;
}

/** Reads the state that the gates have stored, to explain what they would do with an event. It changes nothing. */
export interface GateMemory {
  /**
   * Whether `accept` would take the event for a duplicate, or find that it resembles an earlier one. `routes` are the
   * routes that it would reach.
   */
  recognise(event: EventToStore, routes: string[]): Promise<Recognition<{ seq: number }>>;
  recall(query: MemoryQuery): Promise<RouteMemory>;
}

export interface MemoryQuery {
  route: string;
  subject?: string | undefined;
  key?: (KeyWindow & { value: string }) | undefined;
}

/** If a method rejects, its change may or may not have been committed. */
export interface Queue extends GateMemory {
  /** Stores the events with their jobs, all or none, and resolves once that is durable. */
  accept(events: EventToStore[], progress?: SourceProgress): Promise<Acceptance[]>;
  /** Leases as many jobs as the limits allow: highest priority first, then oldest. */
  claim(request: ClaimRequest): Promise<RouteClaim[]>;
  /** Extends a worker's lease, and gives those of the jobs that are still its own. */
  renew(renewal: LeaseRenewal): Promise<number[]>;
  /** Records the attempt and the job's next state, unless the lease has passed to another worker. */
  settle(settlement: Settlement): Promise<SettleResult>;
  /** Puts the jobs of a claim back, as if never claimed. Only for jobs that were certainly not started. */
  release(release: ClaimRelease): Promise<void>;
  /** Stores a callback's token if the worker still has the job, and says whether it has. */
  issueToken(token: AttemptToken): Promise<boolean>;
  /**
   * Hands claimed jobs over to a consumer, each under a lock. Gives the ids of the jobs that the worker still had, and
   * when the locks run out.
   */
  lock(tokens: AttemptToken[], lockMs: number): Promise<{ held: number[]; until: number }>;
  extendLock(hash: string, lockMs: number): Promise<LockExtension>;
  /** Null if there is no such token, or its job has ended. */
  routeOfToken(hash: string): Promise<string | null>;
  /**
   * Ends a token's attempt with the reported outcome. A worker that still has the job loses it, since a flow can call
   * back before it has answered the worker's call.
   */
  report(report: AttemptReport): Promise<ReportResult>;
  /** How many of the route's jobs were queued at its last claim. */
  backlog(route: string): number;
  /** Tells the listeners of `watch`, before the next commit, that this route may have work. Null means every route. */
  wake(route: string | null): void;
  /**
   * Before a commit, tells the listener which routes may have work after it, if any may; null means all. A claim that
   * the listener makes at once is the last command of that same commit. Returns the function that removes the listener.
   */
  watch(listener: (routes: Set<string | null>) => void): () => void;
}
