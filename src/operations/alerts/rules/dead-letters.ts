// The rules about dead letters. Each reason has its own alert, as each has its own remedy.
import { z } from "zod";
import { DEAD_LETTER_REASONS, type DeadLetterReason } from "../../../core/job.ts";
import { duration, oneOrMore, writeDuration } from "../../../core/settings.ts";
import { reviewsOf } from "../../overview.ts";
import { formatCount, formatElapsed } from "../words.ts";
import { route, ruleKeys, ruleType } from "./rule.ts";

const keys = { route, ...ruleKeys() };
const window = duration.prefault("1h").describe("After this long without a new dead letter, the next is told of anew.");
const reasons = oneOrMore(z.enum(DEAD_LETTER_REASONS)).optional().describe("The reasons that count. By default, all.");

export const deadLetters = ruleType(
  z.strictObject({
    type: z.literal("dead-letters").describe("A job has been dead-lettered."),
    reasons,
    minimum: z.int().min(1).default(1).describe("Fewer dead letters of one reason than this raise nothing."),
    window,
    ...keys,
  }),
  ({ reasons, minimum, window }) => ({
    about: "concerns",
    condition: `${minimum > 1 ? `At least ${minimum} dead letters` : "A dead letter"}${withReasons(reasons)} must be decided on.`,
    tunes: ({ kind, id }) => kind === "dead-letters" && isAmong(reasons, id),
    letters: { minimum, newAfterMs: window },
  }),
);

export const loop = ruleType(
  z.strictObject({ type: z.literal("loop").describe("A route's loop breaker has tripped."), window, ...keys }),
  ({ window }) => ({
    about: "concerns",
    condition: "The loop breaker stops a job.",
    tunes: ({ kind, id }) => kind === "dead-letters" && id === "loop",
    letters: { minimum: 1, newAfterMs: window },
  }),
);

export const overdue = ruleType(
  z.strictObject({
    type: z.literal("overdue").describe("A dead letter has waited too long for a decision."),
    after: duration.optional().describe("How long it may wait. By default, the route's review."),
    reasons,
    ...keys,
  }),
  ({ after, reasons }) => ({
    about: "route",
    condition: `A dead letter${withReasons(reasons)} waits for longer than ${after ? writeDuration(after) : "its route's review"}.`,
    afterMs: after,
    judge: (vitals, { now }) =>
      reviewsOf(vitals)
        .filter(
          ({ reason, oldestAt, reviewBy }) => isAmong(reasons, reason) && now >= (after ? oldestAt + after : reviewBy),
        )
        .map(({ reason, count, oldestAt }) => ({
          summary: `${vitals.name} has ${formatCount(count, "dead letter")} with the reason ${reason}. The oldest has waited ${formatElapsed(now - oldestAt)} for a decision.`,
          stage: "review",
          since: oldestAt,
          cause: { kind: "dead-letters", route: vitals.name, id: reason },
          reason,
        })),
  }),
);

function isAmong(wanted: string[] | undefined, reason = ""): boolean {
  return wanted?.includes(reason) ?? true;
}

function withReasons(wanted: DeadLetterReason[] | undefined): string {
  return wanted ? ` with the reason ${wanted.join(" or ")}` : "";
}
