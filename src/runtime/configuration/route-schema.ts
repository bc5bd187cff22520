// The settings of a route, apart from those that its type of target brings.
import { z } from "zod";
import { DAY_MS, MINUTE_MS } from "../../core/clock.ts";
import { duration, oneOrMore, rate } from "../../core/settings.ts";
import { suggest } from "../../core/text.ts";
import { fetchSettings } from "../../integrations/http/fetch.ts";
import { lookupSettings } from "../../integrations/http/lookup.ts";
import { targetTypes } from "../../integrations/index.ts";
import { reprocessRule } from "../../operations/dead-letters/reprocess-rules.ts";
import { expression, keyExpression, rowFilter } from "../../wdl/settings.ts";
import { DEFAULT_TIMEOUT_MS } from "./in-doubt.ts";
import { namingKeys } from "./names.ts";
import { byType } from "./source-schema.ts";

/**
 * Limits on a route's `changed` and `loop`. For each event, the store rewrites the subject's last value of every
 * watched column, and the times of its recent jobs.
 */
const MAX_COLUMNS = 200;
const MAX_LOOP_LIMIT = 1_000;

const DEFAULT_MAX_WAIT_FACTOR = 10;

const NOT_AN_ACTOR = "This is not an actor. Write its id or name as the event gives it.";
const NOT_A_DEBOUNCE = "This is not a wait. Write a duration such as 10s, or { wait: 10s, maxWait: 2m }.";

const NOT_A_PRIORITY = "This is not a priority. Write a whole number, or an expression that gives one.";

/**
 * The types of target with a longer default deadline. A consumer may pull only once a day, and a local flow may sleep
 * for weeks.
 */
const DEADLINES_MS: Record<string, number> = { pull: 7 * DAY_MS, flow: 90 * DAY_MS };
const DEFAULT_DEADLINE_MS = 15 * MINUTE_MS;

const column = z
  .string("This is not a column. Write its name, in double quotes if it is a number.")
  .trim()
  .regex(/^[^\0]{1,200}$/, "This is not a column. Write a name of up to 200 characters, or a path such as owner/id.")
  .refine((name) => name.isWellFormed(), "This holds half a character. Retype it.")
  .refine((name) => !/^@\{?\w+\(/.test(name), "This is an expression. Write only the column's name, such as status.")
  .refine((name) => !name.includes(","), "This holds a comma. Write the columns as a list, such as [status, owner].");

const columns = oneOrMore(column).refine(
  (names) => names.length <= MAX_COLUMNS,
  `This list is too long. Watch ${MAX_COLUMNS} columns or fewer.`,
);

const actor = z.union([z.string(NOT_AN_ACTOR).trim().min(1, NOT_AN_ACTOR), z.int().transform(String)], NOT_AN_ACTOR);

const debounceWaits = z.strictObject({
  wait: duration.describe("How long the subject has to be quiet."),
  maxWait: duration.optional().describe("The longest wait from the first event of a burst. Ten times wait by default."),
});

const debounce = z
  .union([duration, debounceWaits], NOT_A_DEBOUNCE)
  .transform((setting) => {
    const { wait, maxWait = wait * DEFAULT_MAX_WAIT_FACTOR } =
      typeof setting === "number" ? { wait: setting } : setting;
    return { waitMs: wait, maxWaitMs: maxWait };
  })
  .refine(({ waitMs, maxWaitMs }) => maxWaitMs >= waitMs, {
    path: ["maxWait"],
    error: "This is shorter than wait. Make it as long as wait, or longer.",
  });

const loop = rate.refine(({ limit }) => limit <= MAX_LOOP_LIMIT, {
  path: ["limit"],
  error: `This is too large. Make it at most ${MAX_LOOP_LIMIT}.`,
});

export const gateSettings = {
  ignoreActors: oneOrMore(actor).optional().describe("Events made by these actors start nothing. Case is ignored."),
  filter: rowFilter.optional().describe("An OData $filter that the body must meet, as in Dataverse's Filter rows."),
  dropStale: z.boolean().default(false).describe("Whether to drop an event older than its subject's highest version."),
  changed: columns.optional().describe("Columns of which one must differ from its last value for the subject."),
  loop: loop.optional().describe("The most jobs of one subject in a period. Further ones are dead-lettered."),
  debounce: debounce.optional().describe("How long a subject has to be quiet. Only a burst's last event runs."),
  ordered: z.boolean().default(false).describe("Whether each subject's jobs run one at a time, oldest first."),
};

const priority = z.union(
  [z.int32(NOT_A_PRIORITY), z.string().regex(/@/, NOT_A_PRIORITY).pipe(expression)],
  NOT_A_PRIORITY,
);

const retry = z.strictObject({
  attempts: z.int().min(1).default(5).describe("The most attempts at one job, counting the first."),
  delay: duration.prefault("10s").describe("The wait before the first retry. It doubles with each one."),
  maxDelay: duration.prefault("10m").describe("The longest wait between two attempts."),
});

const startDelays = z.object({
  ttl: z.number(),
  delay: z.number().default(0),
  debounce: z.object({ waitMs: z.number() }).optional(),
});

export function routeSchema(sourceNames: readonly string[]) {
  const sourceName = z.string().refine((name) => sourceNames.includes(name), {
    error: ({ input }) => `No source is named "${input}". ${suggest(String(input), sourceNames)}`,
  });
  return z
    .strictObject({
      source: oneOrMore(sourceName)
        .refine((names) => new Set(names).size === names.length, "A source is named twice. Name each once.")
        .describe("The source, or the list of sources, whose events this route takes."),
      ...namingKeys,
      when: oneOrMore(expression).default([]).describe("A condition, or a list of them that must all hold."),
      key: keyExpression.optional().describe("The business key: one job runs for each. No part of it may be null."),
      ...gateSettings,
      keepKeys: duration.optional().describe("How long a key is remembered, if not as long as history."),
      onDuplicate: z
        .enum(["skip", "replace"])
        .default("skip")
        .describe("Whether a repeated key is skipped, or replaces the earlier job if that has not been attempted."),
      concurrency: z.int().min(1).max(10_000).default(20).describe("The most calls under way at once."),
      rate: rate.optional().describe("The most calls in a period. They are spaced evenly."),
      priority: priority.default(0).describe("A whole number, or an expression that gives one. Higher goes first."),
      delay: duration.optional().describe("How long a job waits before its first attempt."),
      ttl: duration.optional().describe("The longest wait for the first attempt; then the job is dead-lettered."),
      maxBacklog: z.int().min(1).default(5_000_000).describe("With this many jobs queued, senders are told to wait."),
      retry: retry.prefault({}).describe("How often, and how soon, a call that failed is made again."),
      timeout: duration
        .prefault(`${DEFAULT_TIMEOUT_MS / 1_000}s`)
        .describe("The time for one attempt. A flow may take 120s to answer."),
      deadline: duration
        .optional()
        .describe("The time for the whole job, from its first attempt: 15m, 7d if pulled, or 90d for a local flow."),
      budget: z.int().min(1).optional().describe("The most calls in a day, from midnight UTC. Work beyond it waits."),
      owner: z.string().min(1).max(200).optional().describe("Who decides on its dead letters, such as a team."),
      review: duration.prefault("1d").describe("How long a dead letter may wait for a decision before it is overdue."),
      reprocess: reprocessRule.optional(),
      fetch: fetchSettings
        .optional()
        .describe("How to read the record's current state, to deliver in place of the event."),
      lookup: lookupSettings.optional().describe("How to ask whether a call in doubt took effect."),
      target: byType(Object.values(targetTypes).map(({ settings }) => settings)).describe("What does the work."),
    })
    .refine(leavesTimeToStart, {
      path: ["ttl"],
      error: "Every job would expire before its delay is over. Make ttl longer than delay and debounce.",
      // Without this, zod would skip the check until the route's other errors are fixed.
      when: () => true,
    })
    .transform(withDeadline);
}

/** Fills in the default deadline, which depends on the type of the target. */
export function withDeadline<Settings extends { deadline?: number | undefined; target: { type: string } }>(
  route: Settings,
) {
  return { ...route, deadline: route.deadline ?? DEADLINES_MS[route.target.type] ?? DEFAULT_DEADLINE_MS };
}

function leavesTimeToStart(route: unknown): boolean {
  const { data } = startDelays.safeParse(route);
  return !data || data.ttl > Math.max(data.delay, data.debounce?.waitMs ?? 0);
}
