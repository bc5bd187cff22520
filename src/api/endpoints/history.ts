// The endpoints that list and show stored jobs, events and audit entries.
import type { HistoryStore } from "../../store/history/index.ts";
import type { App, InForce } from "../app.ts";
import { notFound } from "../problems.ts";
import { byId, eventQuery, jobQuery, MAX_PAGE, page } from "../schemas/requests.ts";
import { auditDetail, auditEntry, auditJob, event, eventDetail, job, jobDetail, pageOf } from "../schemas/responses.ts";
import { bodyQuery, sendStoredBody } from "./downloads.ts";

export function addJobs(app: App, history: HistoryStore, inForce: InForce): void {
  const { jobs } = history;
  app.get(
    "/jobs",
    { schema: { summary: "List jobs", querystring: jobQuery, response: { 200: pageOf(job) } } },
    ({ query }) => jobs.list(query, query),
  );

  app.get(
    "/jobs/:id",
    { schema: { summary: "Show a job with its attempts", params: byId, response: { 200: jobDetail } } },
    async ({ params: { id } }) => {
      const found = await jobs.find(id);
      if (!found) throw notFound(`job ${id}`);
      const mask = inForce().masks.of(found.source);
      return {
        ...found,
        history: (await jobs.attempts(id)).map((attempt) => mask?.attempt(attempt) ?? attempt),
        resemblesEventSeq: found.reason === "conflict" ? await history.trace.resembled(found.eventSeq) : undefined,
      };
    },
  );

  app.get(
    "/jobs/:id/body",
    { schema: { summary: "Download the bytes that a job delivers", params: byId, querystring: bodyQuery } },
    async (request, reply) => {
      const { id } = request.params;
      const [found, trigger] = await Promise.all([jobs.find(id), jobs.trigger(id)]);
      if (!found || !trigger) throw notFound(`job ${id}`);
      const mask = inForce().masks.of(found.source);
      return sendStoredBody(history, request, reply, { trigger, mask, selection: { job: String(id) } });
    },
  );
}

export function addEvents(app: App, history: HistoryStore, inForce: InForce): void {
  const { events, jobs } = history;
  app.get(
    "/events",
    {
      schema: {
        summary: "List events, duplicates included",
        querystring: eventQuery,
        response: { 200: pageOf(event) },
      },
    },
    ({ query }) => events.list(query, query),
  );

  app.get(
    "/events/:id",
    { schema: { summary: "Show what became of an event, by its seq", params: byId, response: { 200: eventDetail } } },
    async ({ params: { id: seq } }) => {
      const found = await events.find(seq);
      if (!found) throw notFound(`event ${seq}`);
      const { items } = await jobs.list({ eventSeq: seq }, { limit: MAX_PAGE, order: "asc" });
      return { ...found, jobs: items, verdicts: await events.verdicts(seq) };
    },
  );

  app.get(
    "/events/:id/body",
    { schema: { summary: "Download an event's bytes as they were received", params: byId, querystring: bodyQuery } },
    async (request, reply) => {
      const { id: seq } = request.params;
      const [found, trigger] = await Promise.all([events.find(seq), events.trigger(seq)]);
      if (!found || !trigger) throw notFound(`event ${seq}`);
      const mask = inForce().masks.of(found.source);
      return sendStoredBody(history, request, reply, { trigger, mask, selection: { event: String(seq) } });
    },
  );
}

export function addAudit(app: App, { audit }: HistoryStore): void {
  app.get(
    "/audit",
    { schema: { summary: "List operators' decisions", querystring: page, response: { 200: pageOf(auditEntry) } } },
    ({ query }) => audit.list(query),
  );

  app.get(
    "/audit/:id",
    {
      schema: {
        summary: "Show an entry, and how far its reprocessing is",
        params: byId,
        response: { 200: auditDetail },
      },
    },
    async ({ params: { id } }) => {
      const entry = await audit.find(id);
      if (!entry) throw notFound(`audit entry ${id}`);
      return { ...entry, newJobs: await audit.newJobs(id) };
    },
  );

  app.get(
    "/audit/:id/jobs",
    {
      schema: {
        summary: "List what became of each dead letter that a decision selected",
        params: byId,
        querystring: page,
        response: { 200: pageOf(auditJob) },
      },
    },
    async ({ params: { id }, query }) => {
      if (!(await audit.find(id))) throw notFound(`audit entry ${id}`);
      return audit.jobs(id, query);
    },
  );
}
