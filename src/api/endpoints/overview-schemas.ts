// The schemas of the overview and route endpoints. They have a file of their own because the CLI imports them, and
// should not load the SQLite driver along with the endpoints.
import { z } from "zod";
import { CONCERN_KINDS } from "../../core/concern.ts";
import { JOB_STATES, PAUSE_CAUSES } from "../../core/job.ts";
import { time } from "../schemas/responses.ts";
import { fileCounts, question } from "./sources.ts";

const routeSettings = z.object({
  sources: z.array(z.string()),
  target: z.object({ type: z.string(), origin: z.string().nullable().describe("Of a fixed URL.") }),
  gates: z.array(z.string()).describe("The names of the gate settings that it has."),
  owner: z.string().nullable(),
  reviewMs: z.number().describe("How long a dead letter may wait for a decision."),
  limits: z.object({
    concurrency: z.int(),
    rate: z.object({ limit: z.int(), perMs: z.number() }).nullable(),
    attempts: z.int(),
    timeoutMs: z.number(),
    deadlineMs: z.number(),
    maxBacklog: z.int(),
  }),
});

export const route = z.object({
  name: z.string(),
  configured: z.boolean().describe("False for a removed route whose jobs are still stored."),
  jobs: z.partialRecord(z.enum(JOB_STATES), z.int()).describe("How many jobs are in each state."),
  paused: z
    .object({
      by: z.enum(PAUSE_CAUSES),
      reason: z.string(),
      since: time,
      awaitsMending: z
        .boolean()
        .optional()
        .describe("Its target works, and the pause lasts until its configuration is fixed."),
    })
    .nullable(),
  heldUntil: time.nullable().describe("After a 429: when calls go on."),
  budget: z.object({ limit: z.int(), used: z.int() }).nullable().describe("Calls today, from midnight UTC."),
  oldestQueuedAt: time.nullable().describe("When its oldest queued job was made."),
  lastSuccessAt: time.nullable(),
  settings: routeSettings.nullable().describe("Null for a removed route."),
});

export const resumed = route.extend({
  caution: z
    .string()
    .nullable()
    .describe("Why it stays paused, or may not run. Null if nothing is known to hold it back."),
});

const concern = z.object({
  kind: z
    .enum(CONCERN_KINDS)
    .describe(
      "An `alert` is what only a written rule finds. A `signal` is an alert channel, heartbeat or trace collector that fails, or the lack of any channel.",
    ),
  id: z.string().optional().describe("Tells it from others of its kind and subject. For dead letters, their reason."),
  needsAction: z.boolean(),
  text: z.string(),
  since: time.nullable(),
  source: z.string().optional(),
  route: z.string().optional(),
});

const watch = z.object({
  watched: z.boolean().describe("Whether a node is watching now. If none is, the rest is what was last reported."),
  caughtUpAt: time.nullable().describe("When it last looked at everything, and found all that there was."),
  expiresAt: time.nullable().describe("When its subscription ends, unless it is renewed. Null if it has none."),
  noticedAt: time.nullable().describe("When a notice of a change last came."),
  question: question
    .nullable()
    .describe("What it last asked about a first listing. It waits while that has no answer."),
  files: fileCounts.optional(),
});

const source = z.object({
  name: z.string(),
  type: z.string(),
  lastEventAt: time.nullable(),
  watch: watch.nullable().describe("Null for a source that is sent its events."),
});

export const overview = z.object({
  at: time,
  concerns: z.array(concern).describe("What needs attention now, the most pressing first."),
  sources: z.array(source),
  routes: z.array(route),
  effectsInDoubt: z.int().describe("The ledger's effects whose outcome is unknown."),
});

const sourceActivity = z.object({
  accepted: z.int().describe("Events stored that were no duplicates."),
  duplicates: z.int(),
  refused: z.int().describe("Requests."),
});

const routeActivity = z.object({
  jobs: z.int().describe("Events that made a job."),
  filtered: z.int(),
  duplicateKeys: z.int(),
  completed: z.int().describe("By an attempt, or by an operator who confirmed it."),
  retries: z.int(),
  throttled: z.int(),
  deadLettered: z.int(),
  starts: z.int().describe("First attempts, of which the two delays tell."),
  delayMs: z.int().nullable().describe("The mean wait from acceptance to the first attempt."),
  maxDelayMs: z.int().nullable(),
  backlog: z.int().nullable().describe("The most jobs queued. Null if nothing happened, and none was seen queued."),
});

export const activity = z.object({
  stepMs: z.int(),
  points: z
    .array(z.object({ at: time, ...sourceActivity.shape, ...routeActivity.shape }))
    .describe("The last is still filling."),
  sources: z.array(sourceActivity.extend({ name: z.string() })).describe("Totals over the range, for those with any."),
  routes: z.array(routeActivity.extend({ name: z.string() })),
});

export type ApiRoute = z.input<typeof route>;
export type ApiSource = z.input<typeof source>;
export type ApiOverview = z.input<typeof overview>;
export type ApiActivity = z.input<typeof activity>;
