import { z } from "zod";
import { readRuns } from "../../operations/trace/runs.ts";
import { search } from "../../operations/trace/search.ts";
import { readTrace } from "../../operations/trace/trace.ts";
import type { Store } from "../../store/store.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { notFound } from "../problems.ts";
import { byId, text } from "../schemas/requests.ts";
import { runs, searchResults, trace } from "../schemas/trace.ts";
import { bodyQuery, unmask } from "./stored-body.ts";

const searchQuery = z.strictObject({
  q: z
    .string()
    .trim()
    .pipe(text)
    .describe("An entity's id, an event's id, a key, a correlation id or a flow's run id."),
});

export function addTrace(
  app: App,
  store: Pick<Store, "control" | "effects" | "history" | "watching">,
  inForce: InForce,
): void {
  app.get(
    "/search",
    {
      schema: {
        summary: "Find events by any of their names",
        querystring: searchQuery,
        response: { 200: searchResults },
      },
    },
    ({ query }) => search(store, query.q),
  );

  app.get(
    "/events/:id/trace",
    {
      schema: {
        summary: "Show an event's way through every route",
        params: byId,
        querystring: bodyQuery,
        response: { 200: trace },
      },
    },
    async (request) => {
      const { id: seq } = request.params;
      const event = await store.history.events.find(seq);
      if (!event) throw notFound(`event ${seq}`);
      const found = await readTrace(store, event);
      const mask = inForce().masks.of(event.source);
      if (mask && request.query.unmask !== undefined) {
        await unmask(store.history, request, { event: String(seq) });
        return found;
      }
      for (const step of found.routes.flatMap(({ steps }) => steps)) {
        if (mask && step.attempt) step.attempt = mask.attempt(step.attempt);
      }
      return found;
    },
  );

  app.get(
    "/events/:id/runs",
    {
      schema: {
        summary: "Show an event's runs of local flows",
        params: byId,
        querystring: bodyQuery,
        response: { 200: runs },
      },
    },
    async (request) => {
      const { id: seq } = request.params;
      const event = await store.history.events.find(seq);
      if (!event) throw notFound(`event ${seq}`);
      const hasMask = inForce().masks.of(event.source) !== undefined;
      const isUnmasked = hasMask && request.query.unmask !== undefined;
      if (isUnmasked) await unmask(store.history, request, { event: String(seq) });
      return { items: await readRuns(store.effects, seq, hasMask && !isUnmasked) };
    },
  );
}
