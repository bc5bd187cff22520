// The endpoints that try a route's gates, or one expression, on an event and change nothing.
import { z } from "zod";
import { isJsonObject, type Json, writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { anyJson, textUpTo } from "../../core/request-fields.ts";
import type { Explainer } from "../../engine/intake/explain.ts";
import { EXPLAINED_GATES, GATE_VERDICTS } from "../../engine/intake/explain-route.ts";
import { readJobsAndVerdicts } from "../../operations/history/search.ts";
import { type HistoryStore, readTrigger } from "../../store/history/index.ts";
import { compileTemplate, triggerScope, typeName } from "../../wdl/expressions/index.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { event, eventDetail } from "../schemas/responses.ts";
import { findWithTrigger } from "./history.ts";

const MAX_HEADERS = 2_000;
const MAX_RESULT_LENGTH = 100_000;

const headers = z.preprocess(
  (given: Json, context) => {
    if (isJsonObject(given) && Object.keys(given).length > MAX_HEADERS) context.addIssue(`Give at most ${MAX_HEADERS}`);
    return given;
  },
  z.record(z.string(), z.string()),
);

const explainRequest = z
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
  gate: z.enum(EXPLAINED_GATES),
  verdict: z.enum(GATE_VERDICTS),
  detail: z.string(),
  comparisons: z.array(z.object({ test: z.string(), holds: z.boolean(), values: z.array(value) })),
});

const route = z.object({
  route: z.string(),
  verdict: z.enum(GATE_VERDICTS).describe("`pass` makes a job. `invalid` and `loop` make a dead letter."),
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

export type ApiExplanation = z.input<typeof explanation>;
export type ApiEvaluation = z.input<typeof evaluation>;

export function addExplain(app: App, { store, inForce }: EndpointContext): void {
  const summary = "Show what each gate makes of a sample or a stored event, and change nothing";
  app.post("/explain", spec(summary, explanation, { body: explainRequest }), async ({ body: request }) => {
    const { explainer, masks } = inForce();
    const explained =
      request.seq === undefined
        ? await explainSample(explainer, request.source, request.body, request.headers)
        : await explainStored(explainer, store.history, request.seq);
    // Mask even for a sample that the caller supplied, because a gate's comparison can also show stored values.
    const mask = masks.of(explained.event.source);
    for (const gate of explained.routes.flatMap(({ gates }) => gates)) {
      if (mask) gate.comparisons = gate.comparisons.map((comparison) => mask.comparison(comparison));
    }
    return explained;
  });
}

export function addEvaluate(app: App, { store, inForce, clock }: EndpointContext): void {
  const summary = "Try an expression on a stored event";
  app.post("/evaluate", spec(summary, evaluation, { body: evaluateRequest }), async ({ body: { expression, seq } }) => {
    const { found, trigger: stored } = await findWithTrigger(store.history.events, "event", seq);
    const trigger = readTrigger(stored);
    const payload = inForce().masks.of(found.source)?.payload(trigger.payload) ?? trigger.payload;
    try {
      const value = compileTemplate(expression).evaluate(triggerScope({ ...trigger, payload }, clock));
      const json = writeJson(value);
      const shown = json.slice(0, MAX_RESULT_LENGTH).toWellFormed();
      return { result: { type: typeName(value), json: shown, isCut: json.length > MAX_RESULT_LENGTH }, error: null };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { result: null, error: { code: error.code, message: error.message } };
    }
  });
}

async function explainStored(explainer: Explainer, history: HistoryStore, seq: number) {
  const { found, trigger } = await findWithTrigger(history.events, "event", seq);
  const recorded = await readJobsAndVerdicts(history, seq);
  const stored = readTrigger(trigger);
  await stored.payload.decodeAhead();
  return { ...(await explainer.stored(found, stored)), recorded };
}

async function explainSample(
  explainer: Explainer,
  source: string,
  body: Json = "",
  given: Record<string, string> = {},
) {
  const entries = Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = { "content-type": "application/json", ...Object.fromEntries(entries) };
  const payload = new Payload(Buffer.from(typeof body === "string" ? body : writeJson(body)), headers["content-type"]);
  await payload.decodeAhead();
  return { ...(await explainer.sample(source, { payload, headers, queries: {} })), recorded: null };
}
