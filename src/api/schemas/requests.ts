// The schemas that requests share. Unknown fields are refused: a misspelt filter must not select everything.
import { z } from "zod";
import { DEAD_LETTER_REASONS, JOB_STATES } from "../../core/job.ts";
import { anyJson, textUpTo } from "../../core/request-fields.ts";
import { MAX_SELECTION } from "../../operations/dead-letters/decisions.ts";
import { time } from "./responses.ts";

const MAX_PAGE = 1_000;

export const text = textUpTo(2_000);
export const reason = text.refine((value) => value.trim() !== "", "Say why").describe("Why, for the audit log.");
const id = z.coerce.number().int().min(1);
const timeBound = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], "Write a time such as 2026-03-01T10:00:00Z, or a date")
  .transform((value) => Date.parse(value));

export const byId = z.object({ id });
export const byName = z.object({ name: z.string() });

export const page = z.strictObject({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(100)
    .transform((limit) => Math.min(limit, MAX_PAGE))
    .describe(`A page holds at most ${MAX_PAGE} items.`),
  order: z.enum(["asc", "desc"]).default("asc").describe("`asc` is oldest first."),
  after: id.optional().describe("The `next` of the page before."),
});

export const jobFilter = z
  .strictObject({
    route: text,
    reason: z.enum(DEAD_LETTER_REASONS),
    key: text,
    eventId: text,
    correlationId: text,
    source: text,
    type: text,
    subject: text,
    since: timeBound.describe("Jobs made at or after this time."),
    until: timeBound.describe("Jobs made before this time."),
  })
  .partial();

export const deadLetterQuery = page.extend(jobFilter.shape);
export const jobQuery = deadLetterQuery.extend({ state: z.enum(JOB_STATES).optional() });
export const eventQuery = page.extend(jobFilter.pick({ source: true, eventId: true, correlationId: true }).shape);

export const decisionHeaders = z.looseObject({
  "idempotency-key": text.optional().describe("Another way to give `requestId`."),
});

export const previewId = text
  .max(200)
  .optional()
  .describe("Take only what this dry run selected. By default, your own unused dry run of the same request counts.");

export const decision = z.strictObject({
  filter: jobFilter
    .extend({ ids: z.array(id).min(1).max(MAX_PAGE).optional() })
    .describe("Every condition must hold. An empty filter selects all."),
  reason,
  limit: z.int().min(1).max(MAX_SELECTION).optional().describe("Take only this many, the oldest."),
  requestId: text.max(200).optional().describe("A request is carried out once for each id, however often it is sent."),
  dryRun: z.boolean().optional().describe("Say what would be done, and do nothing."),
  previewId,
});

export const discard = decision.extend({
  blockKey: z.boolean().optional().describe("Keep their keys held, so that later events with them are duplicates."),
});

export const reprocess = decision
  .extend({
    pace: z.number().min(0.001).optional().describe("How many of the new jobs become due in each second."),
    force: z.boolean().optional().describe("Include dead letters that later jobs overtook on an ordered route."),
    body: anyJson.optional().describe("A correction for one dead letter: its whole text as a string, or JSON."),
    bodyBase64: z.base64().optional().describe("A correction as bytes."),
  })
  .refine(
    ({ body, bodyBase64 }) => body === undefined || bodyBase64 === undefined,
    "Give body or bodyBase64, not both",
  );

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
