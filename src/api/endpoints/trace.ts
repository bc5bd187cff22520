// The endpoints that search for events and show what happened to one event.
import { z } from "zod";
import { DIGEST_STATUSES } from "../../flows/report/run-digest.ts";
import { search } from "../../operations/history/search.ts";
import { readRuns, readTrace, STEP_KINDS, TONES } from "../../operations/history/trace.ts";
import { MATCHES } from "../../store/history/index.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { orNotFound } from "../problems.ts";
import { byId, text } from "../schemas/requests.ts";
import { attempt, event, eventFile, routeResult, time } from "../schemas/responses.ts";
import { maskFor, unmaskQuery } from "./history.ts";
import { effect } from "./ledger.ts";

const searchQuery = z.strictObject({
  q: z
    .string()
    .trim()
    .pipe(text)
    .describe("An entity's id, an event's id, a key, a correlation id or a flow's run id."),
});

const searchResults = z.object({
  items: z
    .array(z.object({ event, matched: z.array(z.enum(MATCHES)), routes: z.array(routeResult) }))
    .describe("Newest first."),
  more: z.boolean().describe("Whether further events match."),
  effects: z.array(effect).describe("The ledger's effects with this key."),
});

const step = z.object({
  at: time,
  kind: z.enum(STEP_KINDS).describe("A step of the kind `due` has not happened yet."),
  tone: z.enum(TONES),
  text: z.string(),
  jobId: z.int().optional(),
  attempt: attempt.optional(),
  effect: z.object({ scope: z.string(), key: z.string() }).optional(),
  eventSeq: z.int().optional().describe("Another event that this step speaks of."),
});

const trace = z.object({
  event: event.describe("If it is a duplicate, no route saw it: see the event that `duplicateOf` names."),
  file: eventFile.nullable().describe("The file that it stands for, until its payload is gone."),
  duplicates: z.object({ count: z.int(), lastAt: time.nullable() }).describe("Later events with its id."),
  routes: z.array(
    routeResult.extend({
      summary: z.string().describe("Where it stands, in plain words."),
      remedy: z.string().nullable(),
      steps: z.array(step),
    }),
  ),
});

const actionValue = z.string().nullable().describe("JSON, cut short if it is long. Secure data is concealed.");

const action = z.object({
  name: z.string(),
  status: z.enum(DIGEST_STATUSES),
  durationMs: z.number(),
  calls: z.int(),
  passes: z.int().nullable().describe("In a loop. The values are of its first pass that did not succeed, or its last."),
  inputs: actionValue,
  outputs: actionValue,
  error: z.string().nullable(),
});

const run = z.object({
  id: z.string(),
  status: z.enum(DIGEST_STATUSES),
  actions: z.array(action).describe("An unfinished run lists only those that have begun."),
  drawing: z.string().describe("The flow as SVG, with each action's status."),
});

const runs = z.object({
  items: z.array(
    z.object({
      route: z.string(),
      flow: z.string(),
      count: z.int().describe("With splitOn, there may be more runs than are listed."),
      runs: z.array(run),
    }),
  ),
});

export type ApiFlowRuns = z.input<typeof runs>;
export type ApiSearchResults = z.input<typeof searchResults>;
export type ApiTrace = z.input<typeof trace>;

export function addTrace(app: App, context: EndpointContext): void {
  const { store } = context;
  const findEvent = async (seq: number) => orNotFound(await store.history.events.find(seq), `event ${seq}`);
  const ofEvent = { params: byId, querystring: unmaskQuery };

  app.get(
    "/search",
    spec("Find events by any of their names", searchResults, { querystring: searchQuery }),
    ({ query }) => search(store, query.q),
  );

  app.get("/events/:id/trace", spec("Show an event's way through every route", trace, ofEvent), async (request) => {
    const event = await findEvent(request.params.id);
    const found = await readTrace(store, event);
    const mask = await maskFor(context, request, event.source, { event: String(event.seq) });
    for (const step of found.routes.flatMap(({ steps }) => steps)) {
      if (mask && step.attempt) step.attempt = mask.attempt(step.attempt);
    }
    return found;
  });

  app.get("/events/:id/runs", spec("Show an event's runs of local flows", runs, ofEvent), async (request) => {
    const { seq, source } = await findEvent(request.params.id);
    const mask = await maskFor(context, request, source, { event: String(seq) });
    return { items: await readRuns(store.effects, seq, mask !== undefined) };
  });
}
