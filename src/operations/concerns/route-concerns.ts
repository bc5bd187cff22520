// The concerns about one route: its pause, its dead letters, and jobs that make no progress.

import { MINUTE_MS } from "../../core/clock.ts";
import type { Concern } from "../../core/concern.ts";
import type { DeadLetterReason, PauseCause } from "../../core/job.ts";
import { lastVisitMark, MAX_JOBS_READ, type MonitoringStore, type RetriedJob } from "../../store/monitoring/index.ts";
import { isRestorePause } from "../../store/upkeep/index.ts";
import { formatCount, formatElapsed } from "../format.ts";
import type { TaskContext } from "../periodic-task.ts";
import { type DeadLetterReview, type RouteStats, reviewsOf } from "../stats.ts";

export const PAUSED_BY: Record<PauseCause, string> = {
  operator: "by an operator",
  target: "because its target is down",
  budget: "for its budget",
};

/** An extra sentence for the dead-letter reasons that need more than a look at the job. */
const REASON_NOTES: Partial<Record<DeadLetterReason, string>> = {
  "outcome-unknown": "No answer or callback told how the work ended, so it may have taken effect.",
  conflict: "An event is like an earlier one, and only a person can tell whether it is a repeat.",
  loop: "The loop breaker has tripped: a flow may be triggering itself.",
};

/** An error that a retry fixes within this time raises no concern. */
const FAILING_AFTER_MS = 30_000;
/** A waiting job is overdue only this long after its deadline, which gives the worker time to end the job itself. */
const OVERDUE_AFTER_MS = 10_000;
const UNFETCHED_AFTER_MS = 30_000;
/** A flow that polls on a schedule is normally away for minutes, so only a longer absence is a concern. */
const CONSUMER_AWAY_MS = 15 * MINUTE_MS;

/** A concern, with the details that alerts need. */
export interface DetailedConcern extends Concern {
  /** For a concern about dead letters: their reason, their number, and when the newest was made. */
  deadLetters?: { reason: DeadLetterReason; count: number; newestAt: number };
  /** A job to show as an example. */
  jobId?: number | undefined;
  /** The error's text. The overview appends it to `text`, and an alert shows it as a field of its own. */
  error?: string | undefined;
  /** An operator's reason for a pause. It may name a customer or an invoice, so the overview shows it and no alert. */
  remark?: string | undefined;
}

export async function routeConcerns(monitoring: MonitoringStore, route: RouteStats, now: number) {
  // Each dead-letter reason is a concern of its own, because each has its own remedy.
  const deadLetters = reviewsOf(route).map((review) => deadLetterConcern(review, now));
  if (!route.settings) return deadLetters;
  const stuck = await stuckJobConcerns(monitoring, route, now);
  return [...pauseConcerns(route), ...throttleConcerns(route), ...deadLetters, ...stuck];
}

/** Completes the sentence "The route is paused …". */
export function whyPaused(pause: NonNullable<RouteStats["paused"]>): string {
  if (isRestorePause(pause)) return "because the data was restored from a backup";
  return pause.awaitsMending ? "until its configuration is fixed" : PAUSED_BY[pause.by];
}

/** Records when consumers poll each pull route, to tell a route that has no consumer from one with a slow consumer. */
export class ConsumerPolls {
  readonly #context: TaskContext<"monitoring">;
  /** When each route's last poll was written to the store. */
  readonly #recordedAt = new Map<string, number>();

  constructor(context: TaskContext<"monitoring">) {
    this.#context = context;
  }

  /** Writes at most once a minute for each route. Never rejects, because the consumer may already hold jobs. */
  async record(route: string): Promise<void> {
    const { store, clock } = this.#context;
    if (clock.elapsed() - (this.#recordedAt.get(route) ?? Number.NEGATIVE_INFINITY) < MINUTE_MS) return;
    this.#recordedAt.set(route, clock.elapsed());
    await store.monitoring.marks.raise(lastVisitMark(route), clock.now()).catch(() => this.#recordedAt.delete(route));
  }
}

function pauseConcerns({ name: route, paused, jobs, oldestQueued }: RouteStats): DetailedConcern[] {
  if (!paused) return [];
  const { by, reason, since } = paused;
  const text = `${route} is paused ${whyPaused(paused)}, with ${formatCount(jobs.queued ?? 0, "job")} queued.`;
  const cause = by === "operator" ? { remark: reason } : { error: reason };
  return [{ kind: "paused", id: by, route, needsAction: true, text, since, jobId: oldestQueued?.jobId, ...cause }];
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
    REASON_NOTES[reason],
    reviewBy <= now && "The review is overdue.",
  ];
  return {
    kind: "dead-letters",
    id: reason,
    route,
    needsAction: true,
    text: sentences.filter(Boolean).join(" "),
    since: oldestAt,
    deadLetters: { reason, count, newestAt },
  };
}

/** The concerns about unfinished jobs that make no progress. */
async function stuckJobConcerns(monitoring: MonitoringStore, route: RouteStats, now: number) {
  const overdue = await overdueConcerns(monitoring, route, now);
  // A pause is a concern already, and explains why jobs are not retried or fetched.
  if (route.paused) return overdue;
  // A failing job can alternate between waiting for a retry and being in doubt. Both make the same concern, so that its
  // alert does not clear and fire again at each change.
  const retries = await retryConcern(monitoring, route, now);
  const inDoubt = await inDoubtConcern(monitoring, route, now);
  const failing = retries && inDoubt ? { ...retries, text: `${retries.text} ${inDoubt.text}` } : (retries ?? inDoubt);
  return [...overdue, ...(failing ? [failing] : []), ...(await noConsumerConcerns(monitoring, route, now))];
}

async function retryConcern(monitoring: MonitoringStore, { name: route, jobs, settings }: RouteStats, now: number) {
  if (!jobs.queued && !jobs.processing) return undefined;
  const isPulled = settings?.target.type === "pull";
  const failing = (await monitoring.backlog.retried(route)).filter((job) => keepsFailing(job, isPulled, now));
  const [oldest] = failing;
  if (!oldest) return undefined;

  const spent = `${failuresOf(oldest)} of its ${settings?.limits.attempts} attempts`;
  const text = `The target of ${route} is failing, with ${formatJobCount(failing)} to retry. The oldest has used ${spent}.`;
  return failingConcern(route, text, oldest.firstFailedAt, oldest);
}

/** Jobs that wait for a lookup of their outcome. Jobs past their deadline are left to `overdueConcerns`. */
async function inDoubtConcern(monitoring: MonitoringStore, { name: route, jobs }: RouteStats, now: number) {
  if (!jobs.waiting && !jobs.processing) return undefined;
  const inDoubt = await monitoring.backlog.inDoubt(route, now);
  const lasting = inDoubt.filter(({ calledAt }) => now - calledAt >= FAILING_AFTER_MS);
  const [oldest] = lasting;
  if (!oldest) return undefined;

  const text = `${route} has ${formatJobCount(lasting)} in doubt, waiting for the lookup to say whether the work was done.`;
  return failingConcern(route, text, oldest.calledAt, oldest);
}

function failingConcern(
  route: string,
  text: string,
  since: number,
  job: Pick<RetriedJob, "jobId" | "detail">,
): DetailedConcern {
  return { kind: "failing", route, needsAction: true, text, since, jobId: job.jobId, error: job.detail ?? undefined };
}

function formatJobCount({ length }: unknown[]): string {
  return `${length >= MAX_JOBS_READ ? "at least " : ""}${formatCount(length, "job")}`;
}

function failuresOf({ attempts, isUnderWay }: RetriedJob): number {
  return attempts - Number(isUnderWay);
}

function keepsFailing(job: RetriedJob, isPulled: boolean, now: number): boolean {
  if (failuresOf(job) > 1) return now - job.firstFailedAt >= FAILING_AFTER_MS;
  // A target that answers 429, or a consumer that hands a job back, has only asked for time.
  if (isPulled || job.firstStatus === 429) return false;
  // A second attempt may be slow and still succeed, so the time that the attempt has been running does not count.
  return (job.isUnderWay ? job.updatedAt : now) - job.firstFailedAt >= FAILING_AFTER_MS;
}

async function overdueConcerns(
  monitoring: MonitoringStore,
  { name: route, jobs }: RouteStats,
  now: number,
): Promise<DetailedConcern[]> {
  const overdue = jobs.waiting && (await monitoring.backlog.overdue(route, now - OVERDUE_AFTER_MS));
  if (!overdue) return [];
  const { count, jobId, since } = overdue;
  const text = `${route} has ${formatCount(count, "job")} whose callback or answer is overdue. The work may have taken effect.`;
  return [{ kind: "overdue", route, needsAction: true, text, since, jobId }];
}

async function noConsumerConcerns(
  monitoring: MonitoringStore,
  { name: route, jobs, settings }: RouteStats,
  now: number,
) {
  if (settings?.target.type !== "pull" || !jobs.queued) return [];
  const next = await monitoring.backlog.nextReady(route);
  if (!next || now - next.since < UNFETCHED_AFTER_MS) return [];
  const polledAt = (await monitoring.marks.all()).get(lastVisitMark(route));
  if (polledAt !== undefined && now - polledAt < CONSUMER_AWAY_MS) return [];

  const absence = polledAt === undefined ? "yet" : `for ${formatElapsed(now - polledAt)}`;
  const text = `${route} has ${formatCount(jobs.queued, "job")} queued, and no consumer has asked for any ${absence}.`;
  const concern: DetailedConcern = { kind: "stalled", route, needsAction: true, text, ...next };
  return [concern];
}
