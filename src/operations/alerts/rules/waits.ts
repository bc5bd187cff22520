// The rules about work that does not move.
import { z } from "zod";
import { PAUSE_CAUSES } from "../../../core/job.ts";
import { duration, oneOrMore, writeDuration } from "../../../core/settings.ts";
import { PAUSED_BY } from "../../concerns/routes.ts";
import { formatCount, formatElapsed } from "../words.ts";
import { route, ruleKeys, ruleType } from "./rule.ts";

const keys = { route, ...ruleKeys({ clearAfter: "1m" }) };

export const backlog = ruleType(
  z.strictObject({
    type: z.literal("backlog").describe("Too many jobs stay queued."),
    above: z.int().min(0).describe("The most jobs that may be queued."),
    route,
    ...ruleKeys({ for: "5m", clearAfter: "1m" }),
  }),
  ({ above }) => ({
    about: "route",
    condition: `The backlog is above ${formatCount(above, "job")}.`,
    judge({ name, jobs: { queued = 0 }, oldestQueued }) {
      if (queued <= above) return undefined;
      const summary = `${name} has ${formatCount(queued, "job")} queued. The limit is ${above.toLocaleString("en")}.`;
      return { summary, stage: "queue", example: oldestQueued?.jobId };
    },
  }),
);

export const oldestJob = ruleType(
  z.strictObject({
    type: z.literal("oldest-job").describe("A queued job is too old."),
    after: duration.describe("The greatest age that a queued job may have."),
    ...keys,
  }),
  ({ after }) => ({
    about: "route",
    condition: `A queued job is older than ${writeDuration(after)}.`,
    replaces: "stalled",
    afterMs: after,
    judge({ name, oldestQueued: job }, { now }) {
      if (!job || now - job.since <= after) return undefined;
      const summary = `The oldest queued job of ${name} is ${formatElapsed(now - job.since)} old. The limit is ${writeDuration(after)}.`;
      return { summary, stage: "queue", since: job.since, example: job.jobId };
    },
  }),
);

export const stuck = ruleType(
  z.strictObject({
    type: z.literal("stuck").describe("A job stays processing, or waiting for its outcome."),
    after: duration.describe("The longest that one attempt may be under way."),
    ...keys,
  }),
  ({ after }) => ({
    about: "route",
    condition: `A job is processing or waiting for more than ${writeDuration(after)}.`,
    tunes: ({ kind }) => kind === "overdue",
    afterMs: after,
    judge({ name, oldestUnderWay: job }, { now }) {
      if (!job || now - job.since <= after) return undefined;
      const summary = `A job of ${name} has been under way for ${formatElapsed(now - job.since)}. The limit is ${writeDuration(after)}.`;
      return {
        summary,
        stage: "delivery",
        since: job.since,
        example: job.jobId,
        cause: { kind: "overdue", route: name },
      };
    },
  }),
);

export const paused = ruleType(
  z.strictObject({
    type: z.literal("paused").describe("A route is paused, as when its target is down."),
    by: oneOrMore(z.enum(PAUSE_CAUSES))
      .default(["target", "budget"])
      .describe("The causes of a pause that this rule is for. The others alert as if no rule were written."),
    ...keys,
  }),
  ({ by }) => ({
    about: "concerns",
    condition: `A route is paused ${by.map((cause) => PAUSED_BY[cause]).join(", or ")}.`,
    tunes: ({ kind, id }) => kind === "paused" && by.some((cause) => cause === id),
  }),
);
