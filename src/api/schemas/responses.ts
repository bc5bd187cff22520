// The schemas that responses share. The OpenAPI document and the types of the CLI and the console are made from them.

import { z } from "zod";
import { AUDIT_ACTIONS } from "../../core/audit.ts";
import { DEAD_LETTER_REASONS, JOB_RESULTS, JOB_STATES, OUTCOME_KINDS } from "../../core/job.ts";
import { PAYLOAD_REMOVALS } from "../../store/history/index.ts";

// These codecs turn the store's form of a value into the API's. `meta` makes the OpenAPI document show the API's form.
export const time = z
  .codec(z.iso.datetime(), z.number(), {
    decode: (text) => Date.parse(text),
    encode: (ms) => new Date(ms).toISOString(),
  })
  .meta({ type: "string", format: "date-time" });
const flag = z.codec(z.boolean(), z.number(), { decode: Number, encode: Boolean }).meta({ type: "boolean" });
const jsonText = z
  .codec(z.record(z.string(), z.unknown()), z.string(), {
    decode: (value) => JSON.stringify(value),
    encode: (text) => JSON.parse(text),
  })
  .meta({ type: "object" });
export const nullableText = z.string().nullable();
const id = z.int();

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    next: id.nullable().describe("Pass it as `after` for the next page. Null on the last page."),
  });
}

/** A list that is short enough to be sent whole, in the shape of a page. */
export function onlyPage<Item>(items: Item[]) {
  return { items, next: null };
}

/** A list of names, for a drop-down in the flow designer. */
export const namePage = pageOf(z.object({ name: z.string() }));

export const job = z.object({
  id,
  route: z.string(),
  state: z.enum(JOB_STATES),
  reason: z.enum(DEAD_LETTER_REASONS).nullable().describe("Why it was dead-lettered."),
  result: z
    .enum(JOB_RESULTS)
    .nullable()
    .describe("How it was completed. `accepted` is a bare 202, which proves nothing. If `gone`, nothing was sent."),
  detail: nullableText.describe("What last happened to it, in a sentence."),
  attempts: z.int(),
  key: nullableText,
  idempotencyKey: z.string(),
  priority: z.int(),
  runId: nullableText.describe("The flow run of its latest attempt."),
  requeuedFrom: id.nullable().describe("The dead letter that it was reprocessed from."),
  corrected: flag.describe("Whether it delivers an operator's correction in place of the event's body."),
  createdAt: time,
  updatedAt: time,
  dueAt: time.nullable().describe("When a delayed or retrying job may start."),
  eventSeq: id,
  eventId: z.string(),
  correlationId: z.string(),
  source: z.string(),
  type: nullableText,
  subject: nullableText,
});

export const attempt = z.object({
  number: z.int(),
  startedAt: time,
  endedAt: time,
  outcome: z.enum(OUTCOME_KINDS),
  detail: z.string(),
  status: z.int().nullable(),
  runId: nullableText,
  excerpt: nullableText.describe("The start of the target's reply."),
});

export const jobDetail = job.extend({
  history: z.array(attempt).describe("The attempts that have ended."),
  resemblesEventSeq: id.optional().describe("For a conflict: the earlier event to compare it with."),
});

export const event = z.object({
  seq: id.describe("Its number in this installation."),
  source: z.string(),
  eventId: z.string().describe("The sender's id for it."),
  type: nullableText,
  subject: nullableText,
  version: nullableText,
  actor: nullableText,
  occurredAt: nullableText.describe("As the sender wrote it."),
  correlationId: z.string(),
  receivedAt: time,
  duplicateOf: id.nullable().describe("The `seq` of the first event with this id."),
  contentType: nullableText,
  size: z.int().describe("Of the body, in bytes. Zero once the payload is gone."),
  payloadGone: z.enum(PAYLOAD_REMOVALS).nullable().describe("Why its body, headers and query are no longer stored."),
  payloadGoneAt: time.nullable(),
});

const verdict = z.object({
  route: z.string(),
  verdict: z.enum(["filtered", "duplicate"]),
  detail: z.string(),
  firstJobId: id.nullable().describe("For a duplicate, the job that has the same key."),
});

export const eventDetail = event.extend({
  jobs: z.array(job),
  verdicts: z.array(verdict).describe("The routes on which it made no job, and why."),
});

export const deadLetterGroup = z.object({
  route: z.string(),
  reason: z.enum(DEAD_LETTER_REASONS),
  cause: z.string().describe("The reason in plain words."),
  remedy: z.string(),
  details: z.array(z.string()).describe("What last happened to the newest of them, each sentence once."),
  count: z.int(),
  oldestAt: time.describe("When the first of them was dead-lettered."),
  newestAt: time,
  owner: nullableText,
  reviewBy: time.describe("When the first of them should have been decided on."),
});

export const decisionReport = z.object({
  count: z.int().describe("The dead letters that were moved."),
  skipped: z.int(),
  skippedBecause: z.array(z.object({ cause: z.string(), count: z.int() })).describe("The commonest causes."),
  auditId: id.nullable().describe("Null for a dry run."),
  repeated: z.boolean().describe("The request had been carried out before; these are the figures of that time."),
  previewId: nullableText.describe("The preview that a dry run made, or that a decision was bound to."),
  unseen: z.int().describe("The jobs that match but were left alone, because that preview did not hold them."),
});

export const auditEntry = z.object({
  id,
  at: time,
  actor: z.string(),
  action: z.enum(AUDIT_ACTIONS),
  reason: z.string(),
  selection: jsonText,
  count: z.int(),
  skipped: z.int(),
  requestId: nullableText,
  repeatOf: id.nullable().describe("The entry that had carried out this request already."),
});

export const auditDetail = auditEntry.extend({
  newJobs: z
    .partialRecord(z.enum(JOB_STATES), z.int())
    .describe("How many of the jobs that it made are in each state."),
});

export const auditJob = z.object({
  jobId: id,
  correlationId: z.string(),
  skippedBecause: nullableText,
  newJobId: id.nullable(),
  newJobState: z.enum(JOB_STATES).nullable(),
});

export const problem = z.object({
  title: z.string(),
  status: z.int(),
  code: z.string().describe("Stable; programs match on it."),
  detail: z.string().describe("What went wrong, and how to fix it."),
});

export const eventFile = z.object({
  path: z.string(),
  name: z.string(),
  contentType: z.string(),
  snapshot: z
    .object({ size: z.int(), hash: z.string().describe("SHA-256, in hex.") })
    .nullable()
    .describe("Null if the file was not copied."),
});

export const routeResult = z.object({
  route: z.string(),
  state: z.enum([...JOB_STATES, "filtered", "duplicate"]),
  reason: z.enum(DEAD_LETTER_REASONS).nullable(),
  jobId: z.int().nullable().describe("Its latest job on this route. For a duplicate, the job that has its key."),
});

// The responses as a client reads them, with times as ISO text.
export type ApiJob = z.input<typeof job>;
export type ApiJobDetail = z.input<typeof jobDetail>;
export type ApiEvent = z.input<typeof event>;
export type ApiEventDetail = z.input<typeof eventDetail>;
export type ApiDeadLetterGroup = z.input<typeof deadLetterGroup>;
export type ApiDecisionReport = z.input<typeof decisionReport>;
export type ApiAuditEntry = z.input<typeof auditEntry>;
export type ApiAuditDetail = z.input<typeof auditDetail>;
export type ApiAuditJob = z.input<typeof auditJob>;
export type ProblemBody = z.input<typeof problem>;
export type ApiPage<Item> = { items: Item[]; next: number | null };
