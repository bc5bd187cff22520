import { z } from "zod";
import { JOB_STATES, PAUSE_CAUSES } from "../../core/job.ts";
import { time } from "./replies.ts";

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

export const pauseRequest = z.strictObject({
  reason: z
    .string()
    .trim()
    .min(1)
    .max(2_000)
    .regex(/^[^\0]*$/)
    .describe("Why, for the audit log."),
  seenPause: z
    .object({ reason: z.string(), since: time })
    .nullish()
    .describe("The route's `paused`, as you saw it. If an operator has paused it since, nothing is changed."),
});

export type Route = z.input<typeof route>;
