// The rules that go by the totals of the last minutes.
import { z } from "zod";
import { duration, writeDuration } from "../../../core/settings.ts";
import type { Oldest } from "../../../store/monitoring/index.ts";
import type { RouteStats } from "../../vitals.ts";
import { formatCount, formatElapsed, formatPercent } from "../words.ts";
import { type RuleViolation, route, ruleKeys, ruleType, tallyDuration } from "./rule.ts";

const keys = { route, ...ruleKeys({ clearAfter: "1m" }) };
const window = (usual: string) => tallyDuration.prefault(usual).describe("How far back to look.");

function aboutFailures(route: string, summary: string): RuleViolation {
  return { summary, stage: "delivery", example: "last-failed", cause: { kind: "failing", route } };
}

/** Failures leave the window while nothing is tried, so a route has recovered only once a job of it has succeeded. */
function untilSuccess({ name, lastSuccessAt, deadLetters }: RouteStats): RuleViolation | undefined {
  if (!deadLetters.some(({ newestAt }) => newestAt > (lastSuccessAt ?? 0))) return undefined;
  return {
    ...aboutFailures(name, `No job of ${name} has succeeded since the last one failed.`),
    isBelowThreshold: true,
  };
}

export const failureShare = ruleType(
  z.strictObject({
    type: z.literal("failure-share").describe("Too many of a route's attempts fail."),
    percent: z.number().positive().max(100).default(20).describe("The share of failed attempts at which it fires."),
    minimum: z.int().min(1).default(5).describe("Fewer failed attempts than this raise nothing."),
    window: window("15m"),
    ...keys,
  }),
  ({ percent, minimum, window: lengthMs }) => ({
    about: "route",
    condition: `At least ${percent}% of the attempts within ${writeDuration(lengthMs)} fail, and at least ${minimum}.`,
    spans: [{ lengthMs }],
    tunes: ({ kind }) => kind === "failing",
    judge(vitals, { tally }) {
      const { name } = vitals;
      const { attempts, failures } = tally(name, { lengthMs });
      if (failures < minimum || 100 * failures < percent * attempts) return untilSuccess(vitals);
      const share = `${formatPercent(failures / attempts)} of ${formatCount(attempts, "attempt")}`;
      return aboutFailures(name, `On ${name}, ${share} failed in the last ${writeDuration(lengthMs)}.`);
    },
  }),
);

export const retryTrend = ruleType(
  z.strictObject({
    type: z.literal("retry-trend").describe("A route retries more than it used to."),
    factor: z.number().gt(1).default(2).describe("How many times its earlier share of retries makes it fire."),
    minimum: z.int().min(1).default(10).describe("Fewer retries than this raise nothing."),
    window: window("15m"),
    baseline: tallyDuration.prefault("2h").describe("The time before the window, to compare it with."),
    ...keys,
  }),
  ({ factor, minimum, window: lengthMs, baseline }) => {
    const [lately, earlier] = [writeDuration(lengthMs), writeDuration(baseline)];
    const spans = { present: { lengthMs }, past: { lengthMs: baseline, agoMs: lengthMs } };
    return {
      about: "route",
      condition: `The share of retries within ${lately} is ${factor} times that of the ${earlier} before, with at least ${minimum}.`,
      spans: Object.values(spans),
      judge(vitals, { tally }) {
        const { name } = vitals;
        const [present, past] = [tally(name, spans.present), tally(name, spans.past)];
        const [share, pastShare] = [present.retries / present.attempts, past.retries / (past.attempts || 1)];
        if (present.retries < minimum || share < factor * pastShare) return untilSuccess(vitals);
        const now = `${formatPercent(share)} of ${formatCount(present.attempts, "attempt")} led to a retry in the last ${lately}`;
        return aboutFailures(name, `On ${name}, ${now}, against ${formatPercent(pastShare)} in the ${earlier} before.`);
      },
    };
  },
);

export const delay = ruleType(
  z.strictObject({
    type: z.literal("delay").describe("Jobs start too long after their events were accepted."),
    above: duration.describe("The longest that the wait for a first attempt may be."),
    measure: z.enum(["mean", "longest"]).default("mean").describe("Which wait of the window to go by."),
    window: window("5m"),
    ...keys,
  }),
  ({ above, measure, window: lengthMs }) => ({
    about: "route",
    condition: `The ${measure} wait for a first attempt within ${writeDuration(lengthMs)} is above ${writeDuration(above)}.`,
    spans: [{ lengthMs }],
    judge({ name, oldestQueued }, { tally, now }) {
      const { starts, delay_ms, max_delay_ms } = tally(name, { lengthMs });
      const waitMs = measure === "mean" ? delay_ms / (starts || 1) : max_delay_ms;
      if (waitMs <= above) return whileWaiting(name, oldestQueued, above, now);
      const wait = `the ${measure} wait for a first attempt was ${formatElapsed(waitMs)}`;
      const summary = `On ${name}, ${wait} in the last ${writeDuration(lengthMs)}. The limit is ${writeDuration(above)}.`;
      return { summary, stage: "queue", example: oldestQueued?.jobId };
    },
  }),
);

/** A job that has not started is in no total, and its wait has not ended. */
function whileWaiting(route: string, job: Oldest | null, aboveMs: number, now: number): RuleViolation | undefined {
  if (!job || job.attempts > 0 || now - job.since <= aboveMs) return undefined;
  const summary = `A job of ${route} has waited ${formatElapsed(now - job.since)} for its first attempt.`;
  return { summary, stage: "queue", example: job.jobId, isBelowThreshold: true };
}
