// The endpoints that list and show stored jobs, events and audit entries.

import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { permits } from "../../core/token.ts";
import { readJobsAndVerdicts } from "../../operations/history/search.ts";
import type { Mask } from "../../operations/masks.ts";
import { untrustedContentHeaders } from "../../operations/replies.ts";
import type { StoredTrigger } from "../../store/queue.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { notFound, orNotFound } from "../problems.ts";
import { byId, eventQuery, jobQuery, page, reason } from "../schemas/requests.ts";
import { auditDetail, auditEntry, auditJob, event, eventDetail, job, jobDetail, pageOf } from "../schemas/responses.ts";

export const unmaskQuery = z.strictObject({
  unmask: reason.optional().describe("Why the masked fields are needed, for the audit log. It takes the scope admin."),
});

type UnmaskRequest = FastifyRequest & { query: z.output<typeof unmaskQuery> };

/** The store's events or its jobs. `trigger` gives the body, headers and query string that the event came with. */
interface TriggerRecords<Found> {
  find(id: number): Promise<Found | undefined>;
  trigger(id: number): Promise<StoredTrigger | undefined>;
}

export function addJobs(app: App, context: EndpointContext): void {
  const { jobs, trace } = context.store.history;
  app.get("/jobs", spec("List jobs", pageOf(job), { querystring: jobQuery }), ({ query }) => jobs.list(query, query));

  app.get(
    "/jobs/:id",
    spec("Show a job with its attempts", jobDetail, { params: byId }),
    async ({ params: { id } }) => {
      const found = orNotFound(await jobs.find(id), `job ${id}`);
      const mask = context.inForce().masks.of(found.source);
      return {
        ...found,
        history: (await jobs.attempts(id)).map((attempt) => mask?.attempt(attempt) ?? attempt),
        resemblesEventSeq: found.reason === "conflict" ? await trace.conflictingEvent(found.eventSeq) : undefined,
      };
    },
  );

  addBodyDownload(app, context, "job", "Download the bytes that a job delivers");
}

export function addEvents(app: App, context: EndpointContext): void {
  const { history } = context.store;
  app.get(
    "/events",
    spec("List events, duplicates included", pageOf(event), { querystring: eventQuery }),
    ({ query }) => history.events.list(query, query),
  );

  app.get(
    "/events/:id",
    spec("Show what became of an event, by its seq", eventDetail, { params: byId }),
    async ({ params: { id: seq } }) => {
      const found = orNotFound(await history.events.find(seq), `event ${seq}`);
      return { ...found, ...(await readJobsAndVerdicts(history, seq)) };
    },
  );

  addBodyDownload(app, context, "event", "Download an event's bytes as they were received");
}

export function addAudit(app: App, { store }: EndpointContext): void {
  const { audit } = store.history;
  const findEntry = async (id: number) => orNotFound(await audit.find(id), `audit entry ${id}`);
  app.get("/audit", spec("List operators' decisions", pageOf(auditEntry), { querystring: page }), ({ query }) =>
    audit.list(query),
  );

  app.get(
    "/audit/:id",
    spec("Show an entry, and how far its reprocessing is", auditDetail, { params: byId }),
    async ({ params: { id } }) => ({ ...(await findEntry(id)), newJobs: await audit.newJobs(id) }),
  );

  const request = { params: byId, querystring: page };
  app.get(
    "/audit/:id/jobs",
    spec("List what became of each dead letter that a decision selected", pageOf(auditJob), request),
    async ({ params: { id }, query }) => {
      await findEntry(id);
      return audit.jobs(id, query);
    },
  );
}

/** Finds an event or a job, together with its body, headers and query string (`trigger`), or throws a 404. */
export async function findWithTrigger<Found>(records: TriggerRecords<Found>, kind: "event" | "job", id: number) {
  const [found, trigger] = await Promise.all([records.find(id), records.trigger(id)]);
  if (!found || !trigger) throw notFound(`${kind} ${id}`);
  return { found, trigger };
}

/**
 * Gives the source's mask, which hides configured fields, unless the request has `?unmask=<reason>`. Only an admin may
 * unmask, and the audit log then records `selection`, which names what was shown.
 */
export async function maskFor(
  { store, inForce }: EndpointContext,
  { query, scopes, actor }: UnmaskRequest,
  source: string,
  selection: Record<string, string>,
): Promise<Mask | undefined> {
  const mask = inForce().masks.of(source);
  if (!mask || query.unmask === undefined) return mask;
  if (!permits(scopes, "admin")) {
    const problem = "Masked fields are shown only with the scope admin.";
    throw new Problem({ code: "forbidden", status: 403, problem, mend: "Leave unmask out." });
  }
  await store.history.audit.record({ actor, action: "unmask", reason: query.unmask, selection });
  return undefined;
}

function addBodyDownload(app: App, context: EndpointContext, kind: "event" | "job", summary: string): void {
  const records: TriggerRecords<{ source: string }> = context.store.history[`${kind}s`];
  const schema = { summary, params: byId, querystring: unmaskQuery };
  app.get(`/${kind}s/:id/body`, { schema }, async (request, reply) => {
    const { id } = request.params;
    const { found, trigger } = await findWithTrigger(records, kind, id);
    const mask = await maskFor(context, request, found.source, { [kind]: String(id) });
    let payload = new Payload(trigger.body, trigger.contentType);
    if (mask) {
      await payload.decodeAhead();
      payload = mask.payload(payload);
      reply.header("x-onceflow-masked", "true");
    }
    return reply
      .headers({ ...untrustedContentHeaders(payload.contentType), "content-disposition": "attachment" })
      .send(Buffer.from(payload.bytes));
  });
}
