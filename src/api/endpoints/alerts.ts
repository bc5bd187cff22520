import { z } from "zod";
import { DEAD_LETTER_REASONS } from "../../core/job.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { orNotFound } from "../problems.ts";
import { byId, page, reason } from "../schemas/requests.ts";
import { nullableText, onlyPage, pageOf, time } from "../schemas/responses.ts";

const ruleType = z.string().describe("Such as `silence` or `backlog`.");
const needsAction = z.boolean().describe("False if it is for information.");
const respondWithinMs = z.int().nullable().describe("How soon someone should acknowledge it.");

export const alertQuery = page.extend({ state: z.enum(["firing", "cleared"]).optional() });
const acknowledgement = z.strictObject({ reason: reason.optional() }).nullish();
const byChannel = z.object({ name: z.string().regex(/^[\w.-]{1,64}$/, "This is not a channel's name") });

const facts = z.object({
  stage: z.enum(["intake", "queue", "delivery", "review", "storage", "monitoring"]).describe("Where the trouble is."),
  since: time.describe("When it began, which can be well before the alert fired."),
  jobId: z.int().nullable().describe("A job that shows it. The next four are this job's."),
  eventSeq: z.int().nullable(),
  runId: nullableText,
  retries: z.int().nullable(),
  error: nullableText.describe("Never a part of a payload or of a reply."),
  reason: z.enum(DEAD_LETTER_REASONS).nullable().describe("Of the dead letters that it is about."),
  queue: z
    .object({ queued: z.int(), underWay: z.int(), deadLetters: z.int() })
    .describe("The jobs of the routes concerned."),
});

const notice = z.object({
  id: z.string().describe("The same in every attempt, so that a receiver can tell a repeat."),
  channel: z.string(),
  kind: z.enum(["fired", "cleared"]),
  state: z.enum(["pending", "delivered", "abandoned"]),
  attempts: z.int(),
  error: nullableText.describe("Why the last attempt failed, or why it was abandoned."),
  nextAttemptAt: time.nullable(),
  deliveredAt: time.nullable(),
});

export const alert = z.object({
  id: z.int(),
  state: z.enum(["firing", "cleared"]),
  rule: z.string(),
  type: ruleType,
  source: nullableText,
  route: nullableText,
  summary: z.string().describe("In whole sentences, as things stand, or as they last stood if it has cleared."),
  facts,
  path: z.string().describe("The console's page for it, such as `/routes/erp`."),
  needsAction,
  owner: nullableText,
  respondWithinMs,
  firedAt: time,
  clearedAt: time.nullable(),
  clearedBecause: z
    .enum(["recovered", "superseded", "rule-removed"])
    .nullable()
    .describe("`superseded`: it has turned into a pause or dead letters, which have their own alert."),
  acknowledgedAt: time.nullable(),
  acknowledgedBy: nullableText,
  notices: z.array(notice).describe("Oldest first."),
});

const alertRule = z.object({
  name: z.string(),
  type: ruleType,
  source: nullableText,
  route: nullableText,
  condition: z.string().describe("What it watches, with its threshold, in a sentence."),
  needsAction,
  owner: nullableText.describe("If null, each alert has its route's owner."),
  respondWithinMs,
  notify: z.array(z.string()).describe("The names of its channels."),
  firing: z.int().describe("How many of its alerts are firing."),
});

const health = z.object({
  state: z.enum(["unused", "working", "failing"]),
  lastDeliveredAt: time.nullable(),
  failingSince: time.nullable(),
  error: nullableText,
});

const alertChannel = health.extend({
  name: z.string(),
  type: z.string().describe("`webhook`, `teams` or `email`."),
  pending: z.int().describe("Notices that wait to be delivered."),
});

export const alertChannels = z.object({
  items: z.array(alertChannel),
  next: z.null(),
  heartbeat: health.extend({ everyMs: z.int() }).nullable().describe("This node's. Null if none is configured."),
});

export const channelTest = z.object({ delivered: z.boolean(), error: nullableText });

export type ApiAlert = z.input<typeof alert>;
export type ApiAlertRule = z.input<typeof alertRule>;
export type ApiAlertChannel = z.input<typeof alertChannel>;
export type ApiAlertChannels = z.input<typeof alertChannels>;
export type ApiChannelTest = z.input<typeof channelTest>;

export function addAlerts(app: App, { store, inForce }: EndpointContext): void {
  const records = store.monitoring.alerts;
  app.get("/alerts", spec("List alerts with their notices", pageOf(alert), { querystring: alertQuery }), ({ query }) =>
    records.list(query.state, query),
  );

  app.get("/alerts/rules", spec("List the alert rules in force", pageOf(alertRule)), async () =>
    onlyPage(await inForce().alerts.rules()),
  );

  app.get("/alerts/channels", spec("Show how the alert channels and the heartbeat fare", alertChannels), async () => ({
    ...(await inForce().alerts.channels()),
    next: null,
  }));

  app.post(
    "/alerts/:id/acknowledge",
    spec("Record that someone has taken an alert on", alert, { params: byId, body: acknowledgement }),
    async ({ actor, params: { id }, body }) =>
      orNotFound(await records.acknowledge(id, { actor, reason: body?.reason ?? "" }), `alert ${id}`),
  );

  app.post(
    "/alerts/channels/:name/test",
    spec("Send a test through an alert channel", channelTest, { params: byChannel }),
    async ({ params: { name } }) => {
      const mend = 'Use one that "onceflow alerts channels" lists.';
      return orNotFound(await inForce().alerts.test(name), `alert channel named "${name}"`, mend);
    },
  );
}
