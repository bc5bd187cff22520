import { sql as raw } from "kysely";
import { freshCopy } from "../../core/collections.ts";
import type { Recognition } from "../../core/identity.ts";
import type { Sql, StoreBackend } from "../backend.ts";
import type {
  Acceptance,
  AttemptReport,
  AttemptToken,
  ClaimedEvent,
  ClaimedJob,
  ClaimRelease,
  ClaimRequest,
  EventToStore,
  LeaseRenewal,
  LockExtension,
  MemoryQuery,
  Queue,
  ReportResult,
  RouteClaim,
  RouteMemory,
  Settlement,
  SettleResult,
  SourceProgress,
} from "../queue.ts";
import type { LeasedJob } from "../rules/claim.ts";
import type { CommandOutput, RunCommand, StoreCommand } from "../rules/index.ts";
import { GroupCommit } from "./group-commit.ts";

/**
 * The cache in `ClaimedEvents` is emptied at this size. An event that is not in it is read from the database when its
 * job is claimed.
 */
const MAX_CACHED = { events: 2_000, bytes: 8 * 2 ** 20 };
const NO_BODY = new Uint8Array();

/** The `Queue`, for either database: each method adds a command to the group commit. */
export class BackendQueue implements Queue {
  readonly #commits: GroupCommit;
  readonly #events: ClaimedEvents;
  readonly #listeners = new Set<(routes: Set<string | null>) => void>();
  readonly #backlogs = new Map<string, number>();
  #woken = new Set<string | null>();

  constructor(backend: StoreBackend) {
    this.#events = new ClaimedEvents(backend.sql);
    this.#commits = new GroupCommit(
      (commands) => backend.commit(commands),
      (commands) => this.#notifyListeners(commands),
    );
    backend.watch((route) => {
      // The write that woke the route may have renamed a source, which makes the cached events out of date.
      this.#events.forget();
      this.wake(route);
    });
  }

  /** Lets the other parts of the store share the queue's commits. */
  readonly run: RunCommand = (verb, input) =>
    this.#commits.add({ verb, input } as StoreCommand) as Promise<CommandOutput<typeof verb>>;

  /** Caches the events as soon as they are stored, in time for a claim in the same commit to find them. */
  accept(events: EventToStore[], progress?: SourceProgress): Promise<Acceptance[]> {
    return this.run("accept", { events, progress }).then((acceptances) => {
      for (const [index, event] of events.entries()) this.#events.keep(event, acceptances[index] as Acceptance);
      return acceptances;
    });
  }

  recognise(event: EventToStore, routes: string[]): Promise<Recognition<{ seq: number }>> {
    return this.run("recogniseEvent", { event, routes });
  }

  recall(query: MemoryQuery): Promise<RouteMemory> {
    return this.run("recall", query);
  }

  async claim(request: ClaimRequest): Promise<RouteClaim[]> {
    const claims = await this.run("claim", request);
    for (const { route, backlog } of claims) this.#backlogs.set(route, backlog);
    const jobs = await this.#events.join(claims.flatMap((claim) => claim.jobs));
    return claims.map((claim) => ({ ...claim, jobs: jobs.splice(0, claim.jobs.length) }));
  }

  renew(renewal: LeaseRenewal): Promise<number[]> {
    return this.run("renew", renewal);
  }

  settle(settlement: Settlement): Promise<SettleResult> {
    return this.run("settle", settlement);
  }

  async release(release: ClaimRelease): Promise<void> {
    await this.run("release", release);
  }

  issueToken(token: AttemptToken): Promise<boolean> {
    return this.run("issueToken", token);
  }

  lock(tokens: AttemptToken[], lockMs: number): Promise<{ held: number[]; until: number }> {
    return this.run("lock", { tokens, lockMs });
  }

  extendLock(hash: string, lockMs: number): Promise<LockExtension> {
    return this.run("extendLock", { hash, lockMs });
  }

  routeOfToken(hash: string): Promise<string | null> {
    return this.run("routeOfToken", hash);
  }

  async report(report: AttemptReport): Promise<ReportResult> {
    try {
      const reported = await this.run("report", report);
      if (reported.result === "settled") this.wake(reported.route);
      return reported;
    } catch (error) {
      // The report may have been committed despite the error. Only the commit's answer names its route, so all routes
      // are woken.
      this.wake(null);
      throw error;
    }
  }

  backlog(route: string): number {
    return this.#backlogs.get(route) ?? 0;
  }

  wake(route: string | null): void {
    this.#woken.add(route);
    this.#commits.open();
  }

  watch(listener: (routes: Set<string | null>) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  drained(): Promise<void> {
    return this.#commits.drained();
  }

  #notifyListeners(commands: StoreCommand[]): void {
    const routes = this.#woken;
    this.#woken = new Set();
    for (const command of commands) addRoutesWithWork(command, routes);
    if (routes.size > 0) for (const listener of this.#listeners) listener(routes);
  }
}

/**
 * Attaches each claimed job's event to it. Most of those events were accepted by this node a moment ago, and come from
 * a cache.
 */
class ClaimedEvents {
  readonly #sql: Sql;
  #cached = new Map<number, { event: EventToStore; unclaimed: number }>();
  #bytes = 0;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  keep(event: EventToStore, { seq, dispositions }: Acceptance): void {
    const unclaimed = dispositions.reduce((count, disposition) => count + Number(disposition === "queued"), 0);
    if (unclaimed === 0) return;
    if (this.#cached.size >= MAX_CACHED.events || this.#bytes >= MAX_CACHED.bytes) this.forget();
    this.#cached.set(seq, { event, unclaimed });
    this.#bytes += event.body.length;
  }

  forget(): void {
    this.#cached.clear();
    this.#bytes = 0;
  }

  /** The jobs of one event share one event object, except for a job whose body an operator has corrected. */
  async join(jobs: LeasedJob[]): Promise<ClaimedJob[]> {
    const events = new Map<number, ClaimedEvent>();
    for (const job of jobs) this.#take(job.eventSeq, events);
    this.#cached = freshCopy(this.#cached);
    const missing = jobs.filter(({ eventSeq }) => !events.has(eventSeq));
    if (missing.length > 0) for (const event of await this.#read(missing)) events.set(event.seq, event);
    const reprocessed = jobs.filter(({ isReprocessed }) => isReprocessed);
    const corrections = reprocessed.length > 0 ? await this.#readCorrections(reprocessed) : undefined;
    return jobs.map((job) => {
      const event = events.get(job.eventSeq);
      if (!event) throw new Error(`Job ${job.jobId} has no event.`);
      const body = job.task === "recover" ? NO_BODY : corrections?.get(job.jobId);
      const { jobId, route, token, attempt, task, wait, idempotencyKey, createdAt, untilDeadlineMs } = job;
      const delivered = body ? { ...event, body } : event;
      return { jobId, route, token, attempt, task, wait, idempotencyKey, createdAt, untilDeadlineMs, event: delivered };
    });
  }

  #take(seq: number, into: Map<number, ClaimedEvent>): void {
    const cached = this.#cached.get(seq);
    if (!cached) return;
    into.set(seq, cached.event);
    if (--cached.unclaimed > 0) return;
    this.#cached.delete(seq);
    this.#bytes -= cached.event.body.length;
  }

  /**
   * Reads the jobs' events. For a job taken over from a lost worker (`recover`) the body is left out: it is not needed,
   * and `CLAIM_BYTES` does not limit the number of such jobs.
   */
  #read(jobs: LeasedJob[]) {
    const seqsOf = (some: LeasedJob[]) => listOf(some.map(({ eventSeq }) => eventSeq));
    const isWanted = raw`seq in ${seqsOf(jobs.filter(({ task }) => task !== "recover"))}`;
    return this.#sql
      .selectFrom("events")
      .select(["seq", "source", "event_id as eventId", "correlation_id as correlationId", "type", "subject", "version"])
      .select(["actor", "occurred_at as occurredAt", "content_type as contentType", "headers", "queries", "file"])
      .select(raw<Uint8Array>`case when ${isWanted} then body end`.as("body"))
      .where("seq", "in", seqsOf(jobs))
      .execute();
  }

  async #readCorrections(jobs: LeasedJob[]): Promise<Map<number, Uint8Array>> {
    const ids = listOf(jobs.filter(({ task }) => task !== "recover").map(({ jobId }) => jobId));
    const rows = await this.#sql.selectFrom("corrections").selectAll().where("job_id", "in", ids).execute();
    return new Map(rows.map(({ job_id, body }) => [job_id, body]));
  }
}

/**
 * Adds the routes whose jobs the worker should claim after this command: a new job is work, a settled job frees a slot,
 * and for a consumer's lock the claim tells the worker when the lock will run out.
 */
function addRoutesWithWork(command: StoreCommand, routes: Set<string | null>): void {
  switch (command.verb) {
    case "accept":
      for (const { jobs } of command.input.events) for (const { route } of jobs) routes.add(route);
      break;
    case "settle":
      routes.add(command.input.route);
      break;
    case "lock":
      for (const { route } of command.input.tokens) routes.add(route);
      break;
  }
}

/**
 * A SQL list of literals, since a claim can have more jobs than a statement can have parameters. The 0 matches no row,
 * and keeps the list from being empty, which PostgreSQL would refuse.
 */
function listOf(numbers: number[]) {
  return raw.raw<number>(`(${[0, ...new Set(numbers)].join()})`);
}
