import { sleep, systemClock } from "../core/clock.ts";
import { whyPaused } from "./concerns/route-concerns.ts";
import { isBudgetSpent, type RouteStats } from "./stats.ts";

/** How often to read a resumed route's state. The polls use the real clock even in tests, as they await a real call. */
const MAX_POLLS = 20;
const POLL_EVERY_MS = 100;

interface ResumeResult {
  route: RouteStats;
  /** Why the route stays paused, or may not run. Null if nothing is known to hold it back. */
  caution: string | null;
}

/**
 * Reports how a route is doing after an operator resumed it. Resuming does not remove the cause of a pause, so this
 * waits up to two seconds for the first calls, in case the route pauses again at once.
 */
export async function afterResume(before: RouteStats, read: () => Promise<RouteStats>): Promise<ResumeResult> {
  let route = await read();
  const isUndecided = () =>
    !route.paused && !hasSucceeded(before, route) && (route.jobs.queued || route.jobs.processing);
  const mayPauseAgain = before.paused?.by === "target" || isBudgetSpent(route);
  for (let poll = 0; poll < MAX_POLLS && mayPauseAgain && isUndecided(); poll++) {
    await sleep(systemClock, POLL_EVERY_MS);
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

function hasSucceeded(before: RouteStats, after: RouteStats): boolean {
  return (after.jobs.completed ?? 0) > (before.jobs.completed ?? 0);
}
