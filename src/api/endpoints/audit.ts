import type { HistoryStore } from "../../store/history/index.ts";
import type { App } from "../app.ts";
import { notFound } from "../problems.ts";
import { auditDetail, auditEntry, auditJob, pageOf } from "../schemas/replies.ts";
import { byId, page } from "../schemas/requests.ts";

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
