import type { DeadLetterReason, PauseCause } from "../../core/job.ts";
import { isRestorePause } from "../../store/upkeep/index.ts";
import { formatCount } from "../alerts/words.ts";
import { type DeadLetterReview, reviewsOf } from "../overview.ts";
import type { RouteStats } from "../vitals.ts";
import type { DetailedConcern } from "./found.ts";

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
