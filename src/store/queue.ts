// The queue's side of the store. Each verb is atomic, and calls made close together share one commit, in which they
// take effect in order. Callers give durations, never times: only the store's clock counts.

import type { SourcedFields } from "../core/event.ts";
import type { EarlierJob, Identity, KeyWindow, Recognition } from "../core/identity.ts";
import type { DeadLetterReason, Lease, Outcome, Wait } from "../core/job.ts";
import type { NextStep, RetryPolicy } from "../core/next-step.ts";
import type { Fate } from "../core/observer.ts";
import type { SubjectCheck, SubjectMemory } from "../core/subject.ts";
import { DAY_MS } from "../core/time-units.ts";

/** A trigger as it is stored. `headers`, `queries` and `file` are JSON objects, as text. */
export interface StoredTrigger {
  body: Uint8Array;
  contentType: string | null;
  headers: string;
  queries: string;
  file?: string | null | undefined;
}

export interface JobKey extends KeyWindow {
  value: string;
  /** Whether to supersede the key's job if that has not been attempted yet, instead of being its duplicate. */
  replaces: boolean;
}

export interface NewJob {
  route: string;
  key: JobKey | null;
  idempotencyKey: string;
  priority: number;
  delayMs: number | null;
  ttlMs: number | null;
  /** Why the event could not be judged. Such a job starts as an `invalid` dead letter. */
  defect: string | null;
  /** Why its source takes the event for a possible repeat. Such a job starts as a `conflict` dead letter. */
  doubt?: string | undefined;
  /** For a route with gates that remember subjects. */
  subject?: SubjectCheck | undefined;
  /** Why an earlier gate turned the event away. No job is made, but the subject's memory still learns from it. */
  filtered?: string | undefined;
}

export interface NewEvent extends SourcedFields, StoredTrigger, Identity {
  idScope: string;
  /** These two are recorded unless the event is a duplicate. */
  jobs: NewJob[];
  filtered: { route: string; detail: string }[];
}

/** A commit takes no more once it has about this many rows to write, so that nobody waits long for one. */
export const ROWS_PER_COMMIT = 10_000;

/** Roughly: a large body counts for as many rows as take the same time to write. */
export function rowsOf({ jobs, filtered, body }: NewEvent): number {
  return Math.max(1, jobs.length + filtered.length) + (body.length >> 12);
}

export interface StoredNote {
  kind: string;
  key: string;
  /** JSON, or null to remove the note. */
  value: string | null;
  /** The places, from 0, of the first and the last event that it awaits among those of its accept. */
  awaits: [first: number, last: number] | null;
}

/** How far a source that watches has come. It is committed with its events, or not at all. */
export interface Progress {
  source: string;
  /** Whose turn it is. If that has passed, the accept is refused. */
  holder: string;
  /** No two have the same kind and key. */
  notes: StoredNote[];
  /** Those that the events name. They are no longer loose. */
  snapshots: string[];
}

/** The name of the duty to watch a source is this and the source's. */
export const WATCH_DUTY = "watch/";

export interface Acceptance {
  seq: number;
  /** Set when the event is a duplicate. */
  firstCorrelationId: string | null;
  /** One for each of its `jobs`. None for a duplicate. */
  fates: Fate[];
}

export interface RouteLimits {
  route: string;
  /** The most jobs that are processing or waiting, over all nodes. */
  concurrency: number;
  /** Leaves waiting jobs out of that count: nothing runs for them anywhere. */
  waitsAreFree?: boolean | undefined;
  /** The least time from one start to the next, over all nodes. */
  spacingMs: number | null;
  /** The most starts in a day, from midnight UTC. Once they are made, the route is paused until the next. */
  budget?: number | undefined;
  /** The most jobs that this claim starts. */
  most?: number | undefined;
  deadlineMs: number;
}

/** The day whose budget a start uses. A clock that is set back over midnight does not renew it. */
export function budgetDay(lastCounted: number | null, now: number): number {
  const today = Math.floor(now / DAY_MS);
  return lastCounted === today + 1 ? lastCounted : today;
}

/** A paused route waits as long again as it has been paused before its next probe, within these bounds. */
export const PROBE_GAP_MS = { min: 1_000, max: 60_000 };

/** The probe is the least recently tried of this many ready jobs, so that one bad job cannot keep a route paused. */
export const PROBE_CANDIDATES = 100;

/** Starts that were missed this recently may be made up for, so that timers and commits do not slow a fast pace. */
export const CATCH_UP_MS = 20;

/** The most jobs of a route that one claim expires, and the most that it finds due. */
export const SWEEP_BATCH = 1_000;

/** A claim takes no further job of a route once their bodies come to this size. The next claim goes on at once. */
export const CLAIM_BYTES = 8 * 2 ** 20;

export interface ClaimRequest {
  /** Never used before. The caller makes it, so that it can `release` a claim whose answer it did not get. */
  token: string;
  /** Names the worker, whose one lease keeps all of its jobs. It never recovers its own. */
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
   * - `call`: make the attempt.
   * - `probe`: make it, to find out whether the route's pause can end.
   * - `recover`: another worker began it and was lost. Settle it as `unknown`.
   * - `follow-up`: it is time to look at what the job waits for. It stays `waiting` meanwhile.
   */
  task: "call" | "probe" | "recover" | "follow-up";
  wait: Wait | null;
  idempotencyKey: string;
  createdAt: number;
  untilDeadlineMs: number;
  /** With an operator's correction as its body, if there is one. A job to recover comes with an empty body. */
  event: ClaimedEvent;
}

export interface RouteClaim<Job = ClaimedJob> {
  route: string;
  jobs: Job[];
  /** Queued jobs that this claim dead-lettered because their time to live or deadline had passed. */
  expired: { jobId: number; reason: DeadLetterReason }[];
  /** When time alone may give the route more to do; null if it will not. */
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

/** With this token, of which only the hash is stored, a flow or a consumer can end the attempt under a lease. */
export interface AttemptToken extends Lease {
  hash: string;
}

export interface AttemptReport {
  hash: string;
  /** Tells a repeat of a report from another one. */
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
  /** When the first of the events that its latest job stands for came. */
  waitingSince: number | null;
  /** The job that holds the key. */
  keyHolder: EarlierJob | null;
  /** By the store's clock. */
  now: number;
}

/** What the gates remember, for explaining a verdict. It changes nothing. */
export interface GateMemory {
  /** What `accept` would make of the event, by the `seq` of the earlier one. `routes` are those that it would reach. */
  recognise(event: NewEvent, routes: string[]): Promise<Recognition<{ seq: number }>>;
  recall(query: MemoryQuery): Promise<RouteMemory>;
}

export interface MemoryQuery {
  route: string;
  subject?: string | undefined;
  key?: (KeyWindow & { value: string }) | undefined;
}

/** A rejection means that the change may or may not have been committed. */
export interface Queue extends GateMemory {
  /** Stores the events with their jobs, all or none, and resolves once that is durable. */
  accept(events: NewEvent[], progress?: Progress): Promise<Acceptance[]>;
  /** Leases as many jobs as the limits allow: highest priority first, then oldest. */
  claim(request: ClaimRequest): Promise<RouteClaim[]>;
  /** Extends a worker's lease, and gives those of the jobs that are still its own. */
  renew(renewal: LeaseRenewal): Promise<number[]>;
  /** Records the attempt and the job's next state, unless the lease has passed to another worker. */
  settle(settlement: Settlement): Promise<SettleResult>;
  /** Puts the jobs of a claim back, as if never claimed. Only for jobs that were certainly not started. */
  release(release: ClaimRelease): Promise<void>;
  /** Stores a callback's token. Says whether the lease is still good. */
  issueToken(token: AttemptToken): Promise<boolean>;
  /** Turns leases into consumers' locks. Gives the jobs whose lease was still good, and when the locks run out. */
  lock(tokens: AttemptToken[], lockMs: number): Promise<{ held: number[]; until: number }>;
  extendLock(hash: string, lockMs: number): Promise<LockExtension>;
  /** Null if there is no such token, or its job has ended. */
  routeOfToken(hash: string): Promise<string | null>;
  /** Ends a token's attempt, and any worker's lease on it: a flow can report before its call has been answered. */
  report(report: AttemptReport): Promise<ReportResult>;
  /** How many of the route's jobs were queued at its last claim. */
  backlog(route: string): number;
  /** Has the watchers told of a route before the next commit; of every route, if null. */
  wake(route: string | null): void;
  /**
   * As each commit is put together, tells of the routes that may have work once it is through. Null stands for all.
   * A claim that the listener makes is the last step of that commit. Returns the function that ends the watch.
   */
  watch(listener: (routes: Set<string | null>) => void): () => void;
}
