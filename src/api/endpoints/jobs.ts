import type { HistoryStore } from "../../store/history/index.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { notFound } from "../problems.ts";
import { job, jobDetail, pageOf } from "../schemas/replies.ts";
import { byId, jobQuery } from "../schemas/requests.ts";
import { bodyQuery, sendStoredBody } from "./stored-body.ts";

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
