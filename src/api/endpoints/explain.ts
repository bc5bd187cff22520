import type { Trigger } from "../../core/event.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import type { Explainer } from "../../engine/intake/explain.ts";
import type { HistoryStore } from "../../store/history/index.ts";
import { readTrigger } from "../../store/history/index.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { notFound } from "../problems.ts";
import { explainRequest, explanation } from "../schemas/explain.ts";
import { MAX_PAGE } from "../schemas/requests.ts";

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
