import type { DeadLetterReason, PauseCause } from "../../core/job.ts";
import { isRestorePause } from "../../store/upkeep/index.ts";
import { counted } from "../alerts/words.ts";
import { type Desk, desksOf } from "../overview.ts";
import type { RouteVitals } from "../vitals.ts";
import type { FoundConcern } from "./found.ts";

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
export function aboutRoute(route: RouteVitals, now: number): FoundConcern[] {
  const letters = desksOf(route).map((desk) => aboutDesk(desk, now));
  return route.layout ? [...aboutPause(route), ...aboutThrottle(route), ...letters] : letters;
}

/** Completes "It is paused …". */
export function whyPaused(pause: NonNullable<RouteVitals["paused"]>): string {
  if (isRestorePause(pause)) return "because the data was restored from a backup";
  return pause.awaitsMending ? "until its configuration is fixed" : PAUSED_BY[pause.by];
}

function aboutPause({ name: route, paused, jobs, oldestQueued }: RouteVitals): FoundConcern[] {
  if (!paused) return [];
  const { by, reason, since } = paused;
  const text = `${route} is paused ${whyPaused(paused)}, with ${counted(jobs.queued ?? 0, "job")} queued.`;
  const words = by === "operator" ? { remark: reason } : { error: reason };
  return [{ kind: "paused", id: by, route, needsAction: true, text, since, jobId: oldestQueued?.jobId, ...words }];
}

function aboutThrottle({ name: route, heldUntil }: RouteVitals): FoundConcern[] {
  if (heldUntil === null) return [];
  const text = `${route} is holding back, as its target answered 429.`;
  return [{ kind: "throttled", route, needsAction: false, text, since: null }];
}

function aboutDesk({ route, reason, count, oldestAt, newestAt, reviewBy }: Desk, now: number): FoundConcern {
  const sentences = [
    `${route} has ${counted(count, "dead letter")} with the reason ${reason}.`,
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
