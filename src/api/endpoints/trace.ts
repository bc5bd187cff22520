// The endpoints that search for events and show what happened to one event.
import { z } from "zod";
import { DEAD_LETTER_REASONS, JOB_STATES } from "../../core/job.ts";
import { STANDINGS } from "../../flows/report/run-digest.ts";
import { readRuns } from "../../operations/history/flow-runs.ts";
import { search } from "../../operations/history/search.ts";
import { readTrace, STEP_KINDS, TONES } from "../../operations/history/trace.ts";
import { MATCHES } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";
import type { App, InForce } from "../app.ts";
import { notFound } from "../problems.ts";
import { effect } from "../schemas/ledger.ts";
import { byId, text } from "../schemas/requests.ts";
import { attempt, event, time } from "../schemas/responses.ts";
import { bodyQuery, unmask } from "./downloads.ts";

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

export const searchResults = z.object({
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

export const trace = z.object({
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
  status: z.enum(STANDINGS),
  durationMs: z.number(),
  calls: z.int(),
  passes: z.int().nullable().describe("In a loop. The values are of its first pass that did not succeed, or its last."),
  inputs: actionValue,
  outputs: actionValue,
  error: z.string().nullable(),
});

const run = z.object({
  id: z.string(),
  status: z.enum(STANDINGS),
  actions: z.array(action).describe("An unfinished run lists only those that have begun."),
  drawing: z.string().describe("The flow as SVG, with each action's status."),
});

export const runs = z.object({
  items: z.array(
    z.object({
      route: z.string(),
      flow: z.string(),
      count: z.int().describe("With splitOn, there may be more runs than are listed."),
      runs: z.array(run),
    }),
  ),
});

export type Runs = z.input<typeof runs>;
export type Hits = z.input<typeof searchResults>;
export type Trace = z.input<typeof trace>;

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
