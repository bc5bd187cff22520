// The concerns about one route: its pause, its dead letters, and jobs that make no progress.
import type { Concern } from "../../core/concern.ts";
import type { DeadLetterReason, PauseCause } from "../../core/job.ts";
import { MINUTE_MS } from "../../core/time-units.ts";
import { lastVisitMark, MOST_JOBS_READ, type MonitoringStore, type RetriedJob } from "../../store/monitoring/index.ts";
import { isRestorePause } from "../../store/upkeep/index.ts";
import { formatCount, formatElapsed } from "../format.ts";
import { type DeadLetterReview, reviewsOf } from "../overview.ts";
import type { TaskContext } from "../periodic-task.ts";
import type { RouteStats } from "../stats.ts";

/** A concern, with what its alert and the rules that tune it need to know besides. */
export interface DetailedConcern extends Concern {
  /** Of the dead letters that it is about: their reason, their number, and when the newest was made. */
  letters?: { reason: DeadLetterReason; count: number; newestAt: number };
  /** The job that shows it. */
  jobId?: number | undefined;
  /** What the target, or Onceflow itself, gave as the cause. Only the overview adds it to the text. */
  error?: string | undefined;
  /** An operator's own words. They may name a customer or an invoice, so they go into no alert. */
  remark?: string | undefined;
}

export const PAUSED_BY: Record<PauseCause, string> = {
  operator: "by an operator",
  target: "because its target is down",
  budget: "for its budget",
};

/** What the reasons mean that call for more than a look at the job. */
const MEANINGS: Partial<Record<DeadLetterReason, string>> = {
  "outcome-unknown": "No answer or callback told how the work ended, so it may have taken effect.",
  conflict: "An event is like an earlier one, and only a person can tell whether it is a repeat.",
  loop: "The loop breaker has tripped: a flow may be triggering itself.",
};

/** Its pause, its throttle and its dead letters. Each reason is a concern of its own, as each has its own remedy. */
export function routeConcerns(route: RouteStats, now: number): DetailedConcern[] {
  const letters = reviewsOf(route).map((desk) => deadLetterConcern(desk, now));
  return route.layout ? [...pauseConcerns(route), ...throttleConcerns(route), ...letters] : letters;
}

/** Completes "It is paused …". */
export function whyPaused(pause: NonNullable<RouteStats["paused"]>): string {
  if (isRestorePause(pause)) return "because the data was restored from a backup";
  return pause.awaitsMending ? "until its configuration is fixed" : PAUSED_BY[pause.by];
}

function pauseConcerns({ name: route, paused, jobs, oldestQueued }: RouteStats): DetailedConcern[] {
  if (!paused) return [];
  const { by, reason, since } = paused;
  const text = `${route} is paused ${whyPaused(paused)}, with ${formatCount(jobs.queued ?? 0, "job")} queued.`;
  const words = by === "operator" ? { remark: reason } : { error: reason };
  return [{ kind: "paused", id: by, route, needsAction: true, text, since, jobId: oldestQueued?.jobId, ...words }];
}

function throttleConcerns({ name: route, heldUntil }: RouteStats): DetailedConcern[] {
  if (heldUntil === null) return [];
  const text = `${route} is holding back, as its target answered 429.`;
  return [{ kind: "throttled", route, needsAction: false, text, since: null }];
}

function deadLetterConcern(
  { route, reason, count, oldestAt, newestAt, reviewBy }: DeadLetterReview,
  now: number,
): DetailedConcern {
  const sentences = [
    `${route} has ${formatCount(count, "dead letter")} with the reason ${reason}.`,
    MEANINGS[reason],
    reviewBy <= now && "The review is overdue.",
  ];
  return {
    kind: "dead-letters",
    id: reason,
    route,
    needsAction: true,
    text: sentences.filter(Boolean).join(" "),
    since: oldestAt,
    letters: { reason, count, newestAt },
  };
}

/** An error that a retry fixes within this time raises nothing. */
const FAILING_AFTER_MS = 30_000;
/** The worker ends most jobs at their deadline, and is given this long to do so. */
const OVERDUE_AFTER_MS = 10_000;
const UNCLAIMED_AFTER_MS = 30_000;
/** A flow that asks for jobs on a schedule is away for minutes at a time, and nothing is wrong. */
const CONSUMER_AWAY_MS = 15 * MINUTE_MS;

export async function stuckJobConcerns(
  monitoring: MonitoringStore,
  route: RouteStats,
  now: number,
): Promise<DetailedConcern[]> {
  if (!route.layout) return [];
  const overdue = await overdueConcerns(monitoring, route, now);
  // A pause is the cause of all other waiting on its route, and is a concern already.
  if (route.paused) return overdue;
  // A job goes back and forth between a retry and its lookup, so the two are one concern, which lasts through both.
  const [retries, doubts] = [await retryConcern(monitoring, route, now), await inDoubtConcern(monitoring, route, now)];
  const failing = retries && doubts ? { ...retries, text: `${retries.text} ${doubts.text}` } : (retries ?? doubts);
  return [...overdue, ...(failing ? [failing] : []), ...(await unclaimedConcerns(monitoring, route, now))];
}

async function retryConcern(monitoring: MonitoringStore, { name: route, jobs, layout }: RouteStats, now: number) {
  if (!jobs.queued && !jobs.processing) return undefined;
  const isPulled = layout?.target.type === "pull";
  const failing = (await monitoring.holdups.retried(route)).filter((job) => keepsFailing(job, isPulled, now));
  const [oldest] = failing;
  if (!oldest) return undefined;

  const spent = `${failuresOf(oldest)} of its ${layout?.limits.attempts} attempts`;
  const concern: DetailedConcern = {
    kind: "failing",
    route,
    needsAction: true,
    text: `The target of ${route} is failing, with ${formatJobCount(failing)} to retry. The oldest has used ${spent}.`,
    since: oldest.firstFailedAt,
    jobId: oldest.jobId,
    error: oldest.detail ?? undefined,
  };
  return concern;
}

/** Those past their deadline are overdue, which is a concern of its own. */
async function inDoubtConcern(monitoring: MonitoringStore, { name: route, jobs }: RouteStats, now: number) {
  if (!jobs.waiting && !jobs.processing) return undefined;
  const inDoubt = await monitoring.holdups.inDoubt(route, now);
  const lasting = inDoubt.filter(({ calledAt }) => now - calledAt >= FAILING_AFTER_MS);
  const [oldest] = lasting;
  if (!oldest) return undefined;

  const concern: DetailedConcern = {
    kind: "failing",
    route,
    needsAction: true,
    text: `${route} has ${formatJobCount(lasting)} in doubt, waiting for the lookup to say whether the work was done.`,
    since: oldest.calledAt,
    jobId: oldest.jobId,
    error: oldest.detail ?? undefined,
  };
  return concern;
}

function formatJobCount({ length }: unknown[]): string {
  return `${length >= MOST_JOBS_READ ? "at least " : ""}${formatCount(length, "job")}`;
}

function failuresOf({ attempts, isUnderWay }: RetriedJob): number {
  return attempts - Number(isUnderWay);
}

function keepsFailing(job: RetriedJob, isPulled: boolean, now: number): boolean {
  if (failuresOf(job) > 1) return now - job.firstFailedAt >= FAILING_AFTER_MS;
  // A target that answers 429, or a consumer that hands a job back, has only asked for time.
  if (isPulled || job.firstStatus === 429) return false;
  // A second attempt may be slow and still succeed, so the time that it takes does not count.
  return (job.isUnderWay ? job.updatedAt : now) - job.firstFailedAt >= FAILING_AFTER_MS;
}

async function overdueConcerns(
  monitoring: MonitoringStore,
  { name: route, jobs }: RouteStats,
  now: number,
): Promise<DetailedConcern[]> {
  const overdue = jobs.waiting && (await monitoring.holdups.overdue(route, now - OVERDUE_AFTER_MS));
  if (!overdue) return [];
  const { count, jobId, since } = overdue;
  const text = `${route} has ${formatCount(count, "job")} whose callback or answer is overdue. The work may have taken effect.`;
  return [{ kind: "overdue", route, needsAction: true, text, since, jobId }];
}

async function unclaimedConcerns(monitoring: MonitoringStore, { name: route, jobs, layout }: RouteStats, now: number) {
  if (layout?.target.type !== "pull" || !jobs.queued) return [];
  const next = await monitoring.holdups.nextReady(route);
  if (!next || now - next.since < UNCLAIMED_AFTER_MS) return [];
  const visitedAt = (await monitoring.marks.all()).get(lastVisitMark(route));
  if (visitedAt !== undefined && now - visitedAt < CONSUMER_AWAY_MS) return [];

  const absence = visitedAt === undefined ? "yet" : `for ${formatElapsed(now - visitedAt)}`;
  const text = `${route} has ${formatCount(jobs.queued, "job")} queued, and no consumer has asked for any ${absence}.`;
  const concern: DetailedConcern = { kind: "stalled", route, needsAction: true, text, ...next };
  return [concern];
}

/** Notes when consumers ask for a pull route's jobs, so that a route which nobody comes for can be told from a slow one. */
export class Visits {
  readonly #surroundings: TaskContext<"monitoring">;
  /** By route. */
  readonly #notedAt = new Map<string, number>();

  constructor(surroundings: TaskContext<"monitoring">) {
    this.#surroundings = surroundings;
  }

  /** It writes once a minute at most. It never rejects, as the consumer may have been given jobs already. */
  async record(route: string): Promise<void> {
    const { store, clock } = this.#surroundings;
    if (clock.elapsed() - (this.#notedAt.get(route) ?? Number.NEGATIVE_INFINITY) < MINUTE_MS) return;
    this.#notedAt.set(route, clock.elapsed());
    await store.monitoring.marks.raise(lastVisitMark(route), clock.now()).catch(() => this.#notedAt.delete(route));
  }
}
