import type { HistoryStore } from "../../store/history/index.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { notFound } from "../problems.ts";
import { event, eventDetail, pageOf } from "../schemas/replies.ts";
import { byId, eventQuery, MAX_PAGE } from "../schemas/requests.ts";
import { bodyQuery, sendStoredBody } from "./stored-body.ts";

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
