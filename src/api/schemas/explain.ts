import { z } from "zod";
import { isJsonObject, type Json } from "../../core/json.ts";
import { GATES, VERDICTS } from "../../engine/intake/explanation/findings.ts";
import { event, eventDetail } from "./replies.ts";
import { anyJson } from "./requests.ts";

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
