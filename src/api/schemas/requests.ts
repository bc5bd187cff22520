// The schemas that requests share. Unknown keys are refused: a misspelt filter must not select everything.
import { z } from "zod";
import { DEAD_LETTER_REASONS, JOB_STATES } from "../../core/job.ts";
import { asName, type Json } from "../../core/json.ts";
import { duration } from "../../core/settings.ts";
import { DAY_MS } from "../../core/time-units.ts";
import { MAX_SELECTION } from "../../operations/dead-letters/decisions.ts";
import { time } from "./responses.ts";

const MAX_PAGE = 1_000;
/** As long as a cloud flow's run can last. */
const MAX_FLOW_RUN_MS = 30 * DAY_MS;

export function textUpTo(maxLength: number) {
  return z
    .string()
    .min(1)
    .max(maxLength)
    .refine((value) => !value.includes("\0"), "It must not hold a NUL character");
}

/**
 * A name or an id. A number is taken as its digits, since a flow sends a row's id as a number. Broken Unicode is
 * refused, because two such names could be stored as one.
 */
export function name(maxLength: number) {
  return z.preprocess(
    (value: Json) => asName(value) ?? value,
    textUpTo(maxLength).refine((value) => value.isWellFormed(), "It must be valid Unicode"),
  );
}

/** In a flow, a field that was cleared, or whose expression found nothing, arrives as null or as empty text. */
function unlessBlank(value: Json | undefined): Json | undefined {
  return value === null || value === "" ? undefined : value;
}

/** Takes a blank field as one that was left out, so `schema` must be optional or have a default. */
export function blankable<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess(unlessBlank, schema);
}

/** Optional text. A number is taken as its digits. */
export function optionalText(maxLength: number) {
  return blankable(name(maxLength).optional());
}

/** Also takes a number that is written as text, which is what a flow sends for an expression inside a string. */
export function numeric<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value: Json | undefined) => {
    const digits = asName(value) ?? "";
    return /^\d+$/.test(digits) ? Number(digits) : unlessBlank(value);
  }, schema);
}

/** Also takes `True` and `False`, which is how a flow writes a boolean inside a string. */
export const optionalFlag = z.preprocess((value: Json | undefined) => {
  const isWord = typeof value === "string" && /^(?:true|false)$/i.test(value);
  return isWord ? value.toLowerCase() === "true" : unlessBlank(value);
}, z.boolean().optional());

export const lifetime = duration.refine((ms) => ms <= MAX_FLOW_RUN_MS, "Make it 30d or less");
export const anyJson = (z.unknown() as z.ZodType<Json, Json>).describe("Any JSON. Numbers keep their digits.");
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
