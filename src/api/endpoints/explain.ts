// The endpoints that try a route's gates, or one expression, on an event and change nothing.
import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import type { Trigger } from "../../core/event.ts";
import { isJsonObject, type Json, writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import type { Explainer } from "../../engine/intake/explain.ts";
import { GATES, VERDICTS } from "../../engine/intake/explanation/findings.ts";
import { type HistoryStore, readTrigger } from "../../store/history/index.ts";
import { compileTemplate, triggerScope, typeName } from "../../wdl/expressions/index.ts";
import type { App, InForce } from "../app.ts";
import { notFound } from "../problems.ts";
import { anyJson, MAX_PAGE, textUpTo } from "../schemas/requests.ts";
import { event, eventDetail } from "../schemas/responses.ts";

const MOST_HEADERS = 2_000;

const headers = z.preprocess(
  (given: Json, context) => {
    if (isJsonObject(given) && Object.keys(given).length > MOST_HEADERS)
      context.addIssue(`Give at most ${MOST_HEADERS}`);
    return given;
  },
  z.record(z.string(), z.string()),
);

export const explainRequest = z
  .strictObject({
    source: z.string().describe("The source that a sample is for."),
    body: anyJson.describe("The sample's body: its whole text as a string, or JSON."),
    headers: headers.describe("The sample's headers. It needs no signature."),
    seq: z.int().min(1).describe("A stored event, in place of a sample."),
  })
  .partial()
  .transform(({ seq, source, body, headers }, context) => {
    if (seq === undefined && source !== undefined) return { source, body, headers };
    if (seq !== undefined && (source ?? body ?? headers) === undefined) return { seq };
    context.addIssue("Give either seq, or source with a body");
    return z.NEVER;
  });

const value = z.object({
  name: z.string(),
  type: z.string(),
  value: z.string().describe("As text, so that a number keeps its digits. A long one is cut."),
});

const gateResult = z.object({
  gate: z.enum(GATES),
  verdict: z.enum(VERDICTS),
  detail: z.string(),
  comparisons: z.array(z.object({ test: z.string(), holds: z.boolean(), values: z.array(value) })),
});

const route = z.object({
  route: z.string(),
  verdict: z.enum(VERDICTS).describe("`pass` makes a job. `invalid` and `loop` make a dead letter."),
  gates: z.array(gateResult).describe("In the order in which they apply."),
});

export const explanation = z.object({
  event: event
    .pick({ source: true, type: true, subject: true, version: true, actor: true })
    .extend({ eventId: z.string().nullable().describe("Null if the event has no id of its own.") }),
  duplicateOf: z.int().nullable().describe("The `seq` of the event whose id it repeats. Then no route sees it."),
  routes: z.array(route).describe("What each route would make of it now."),
  recorded: eventDetail.pick({ jobs: true, verdicts: true }).nullable().describe("What became of a stored event."),
  notes: z.array(z.string()),
});

export type Explanation = z.input<typeof explanation>;

export function addExplain(app: App, history: HistoryStore, inForce: InForce): void {
  app.post(
    "/explain",
    {
      schema: {
        summary: "Show what each gate makes of a sample or a stored event, and change nothing",
        body: explainRequest,
        response: { 200: explanation },
      },
    },
    async ({ body: request }) => {
      const { explainer, masks } = inForce();
      const found =
        request.seq === undefined
          ? {
              ...(await explainer.sample(request.source, await toTrigger(request.body, request.headers))),
              recorded: null,
            }
          : await explainStored(request.seq, history, explainer);
      // A sample too is compared with stored values.
      const mask = masks.of(found.event.source);
      for (const gate of found.routes.flatMap(({ gates }) => gates)) {
        if (mask) gate.comparisons = gate.comparisons.map((comparison) => mask.comparison(comparison));
      }
      return found;
    },
  );
}

async function explainStored(seq: number, { events, jobs }: HistoryStore, explainer: Explainer) {
  const [record, trigger] = await Promise.all([events.find(seq), events.trigger(seq)]);
  if (!record || !trigger) throw notFound(`event ${seq}`);
  const { items } = await jobs.list({ eventSeq: seq }, { limit: MAX_PAGE, order: "asc" });
  const recorded = { jobs: items, verdicts: await events.verdicts(seq) };
  const stored = readTrigger(trigger);
  await stored.payload.decodeAhead();
  return { ...(await explainer.stored(record, stored)), recorded };
}

async function toTrigger(body: Json = "", given: Record<string, string> = {}): Promise<Trigger> {
  const entries = Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = { "content-type": "application/json", ...Object.fromEntries(entries) };
  const bytes = Buffer.from(typeof body === "string" ? body : writeJson(body));
  const payload = new Payload(bytes, headers["content-type"]);
  await payload.decodeAhead();
  return { payload, headers, queries: {} };
}

const LONGEST_SHOWN = 100_000;

const evaluateRequest = z.strictObject({
  expression: textUpTo(8_192).describe("As in the configuration, with its @."),
  seq: z.int().min(1).describe("The stored event to evaluate it on. Masked fields read as masked."),
});

const evaluation = z.object({
  result: z
    .object({
      type: z.string(),
      json: z.string().describe("As text, so that a number keeps its digits."),
      isCut: z.boolean(),
    })
    .nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
});

export type Evaluation = z.input<typeof evaluation>;

export function addEvaluate(app: App, { events }: HistoryStore, inForce: InForce, clock: Clock): void {
  app.post(
    "/evaluate",
    {
      schema: { summary: "Try an expression on a stored event", body: evaluateRequest, response: { 200: evaluation } },
    },
    async ({ body: { expression, seq } }) => {
      const [event, stored] = await Promise.all([events.find(seq), events.trigger(seq)]);
      if (!event || !stored) throw notFound(`event ${seq}`);
      const trigger = readTrigger(stored);
      const payload = inForce().masks.of(event.source)?.payload(trigger.payload) ?? trigger.payload;
      try {
        const value = compileTemplate(expression).evaluate(triggerScope({ ...trigger, payload }, clock));
        const json = writeJson(value);
        const result = {
          type: typeName(value),
          json: json.slice(0, LONGEST_SHOWN).toWellFormed(),
          isCut: json.length > LONGEST_SHOWN,
        };
        return { result, error: null };
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        return { result: null, error: { code: error.code, message: error.message } };
      }
    },
  );
}
