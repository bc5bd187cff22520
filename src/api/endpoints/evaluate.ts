import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import { writeJson } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { type HistoryStore, readTrigger } from "../../store/history/index.ts";
import { compileTemplate, triggerScope, typeName } from "../../wdl/expressions/index.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { notFound } from "../problems.ts";
import { textUpTo } from "../schemas/requests.ts";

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
