import { sleep, systemClock } from "../core/clock.ts";
import { whyPaused } from "./concerns/route-concerns.ts";
import type { RouteStats } from "./stats.ts";

/** These are real time on any clock, as the wait is for a call on the network. */
const WATCH = { looks: 20, everyMs: 100 };

export interface ResumeResult {
  route: RouteStats;
  /** Why the route stays paused, or may not run. Null if nothing is known to hold it back. */
  caution: string | null;
}

/**
 * What has come of an order to resume. An order does not end the cause of a pause, so it watches the route's first
 * calls for a moment, and does not say "running" of a route that pauses again at once.
 */
export async function afterResume(before: RouteStats, read: () => Promise<RouteStats>): Promise<ResumeResult> {
  let route = await read();
  const isOpen = () => !route.paused && !hasSucceeded(before, route) && (route.jobs.queued || route.jobs.processing);
  const mayPauseAgain = before.paused?.by === "target" || isBudgetSpent(route);
  for (let look = 0; look < WATCH.looks && mayPauseAgain && isOpen(); look++) {
    await sleep(systemClock, WATCH.everyMs);
    route = await read();
  }
  return { route, caution: cautionAbout(before, route) };
}

function cautionAbout(before: RouteStats, route: RouteStats): string | null {
  const { name, paused, heldUntil } = route;
  if (isBudgetSpent(route)) {
    const state = paused ? "stays paused" : "can start no job";
    return `${name} ${state}, as the day's budget is used up. It goes on at midnight UTC, or when its budget is raised.`;
  }
  if (paused) return `${name} stays paused ${whyPaused(paused)}. ${paused.reason}`;
  if (heldUntil !== null)
    return `${name} starts no job before ${new Date(heldUntil).toISOString()}, as its target answered 429.`;
  if (before.paused?.by !== "target" || hasSucceeded(before, route)) return null;
  return `No job of ${name} has succeeded yet, and it pauses again if the cause remains. ${before.paused.reason}`;
}

function isBudgetSpent({ layout, callsToday }: RouteStats): boolean {
  return callsToday >= (layout?.budget ?? Number.POSITIVE_INFINITY);
}

function hasSucceeded(before: RouteStats, after: RouteStats): boolean {
  return (after.jobs.completed ?? 0) > (before.jobs.completed ?? 0);
}
