// How many jobs a route may start now, given its rate, its daily budget, any pause, and any hold that its target asked
// for.

import { DAY_MS } from "../../core/clock.ts";
import type { RouteThrottle } from "../commit/cache.ts";
import { DETAILS } from "../details.ts";
import { budgetDay, CATCH_UP_MS, PROBE_GAP_MS, type RouteLimits } from "../queue.ts";

export const NEVER = Number.MAX_SAFE_INTEGER;

/** How many jobs may start now. A paused route starts at most one, as a probe. */
export function allowedStarts(throttle: RouteThrottle, limits: RouteLimits, now: number): number {
  if (nextStartAt(throttle, limits, now) > now) return 0;
  const { spacingMs } = limits;
  const paced = spacingMs === null ? NEVER : Math.floor((now - firstStartAt(throttle, spacingMs, now)) / spacingMs) + 1;
  return Math.min(paced, budgetLeft(throttle, limits, now), throttle.paused_at === null ? NEVER : 1);
}

/** When the next job may start. */
export function nextStartAt(throttle: RouteThrottle, limits: RouteLimits, now: number): number {
  if (throttle.paused_by === "operator") return NEVER;
  return Math.max(
    throttle.probe_at ?? 0,
    throttle.held_until ?? 0,
    budgetLeft(throttle, limits, now) > 0 ? 0 : (budgetDay(throttle.budget_day, now) + 1) * DAY_MS,
    limits.spacingMs === null ? 0 : Math.ceil(firstStartAt(throttle, limits.spacingMs, now)),
  );
}

/** The throttle after this many jobs have started. If they use up the day's budget, the route is paused. */
export function afterStarts(before: RouteThrottle, limits: RouteLimits, started: number, now: number): RouteThrottle {
  const after = { ...before };
  const { spacingMs, budget } = limits;
  if (spacingMs !== null && (started > 0 || (before.next_start_at ?? 0) > now + spacingMs)) {
    after.next_start_at = firstStartAt(before, spacingMs, now) + started * spacingMs;
  }
  if (started > 0 && budget !== undefined) {
    after.budget_used = budget - budgetLeft(before, limits, now) + started;
    after.budget_day = budgetDay(before.budget_day, now);
  }
  if (started > 0 && before.paused_at !== null) {
    after.probe_at = now + Math.min(Math.max(now - before.paused_at, PROBE_GAP_MS.min), PROBE_GAP_MS.max);
  }
  if (before.paused_at !== null || budgetLeft(after, limits, now) > 0) return after;
  return { ...after, paused_at: now, paused_by: "budget", pause_reason: DETAILS.budget };
}

/** Gives the daily budget back the start of a job that made no call, unless a new day has begun since. */
export function refundStart(throttle: RouteThrottle, startedAt: number): RouteThrottle {
  const { budget_day, budget_used } = throttle;
  return budget_used && budget_day === budgetDay(null, startedAt)
    ? { ...throttle, budget_used: budget_used - 1 }
    : throttle;
}

/**
 * The time at which the rate lets the next job start. A stored time more than `spacingMs` ahead means that the clock
 * was set back, and is capped.
 */
function firstStartAt({ next_start_at }: RouteThrottle, spacingMs: number, now: number): number {
  return Math.min(Math.max(next_start_at ?? now, now - CATCH_UP_MS), now + spacingMs);
}

function budgetLeft({ budget_day, budget_used }: RouteThrottle, { budget }: RouteLimits, now: number): number {
  if (budget === undefined) return NEVER;
  return budget - (budget_day === budgetDay(budget_day, now) ? (budget_used ?? 0) : 0);
}
