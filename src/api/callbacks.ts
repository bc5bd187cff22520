import { z } from "zod";
import type { Clock } from "../core/clock.ts";
import { CALLBACKS_PATH } from "../engine/worker/callbacks.ts";
import type { App } from "./app.ts";
import type { InForce } from "./configured.ts";
import { readBodiesAsJson } from "./parsing.ts";
import { optionalFlag, optionalText } from "./schemas/designer.ts";

const MAX_BODY_BYTES = 16 * 2 ** 10;
const MAX_OUTCOME_LENGTH = 1_000;

const report = z.strictObject({
  status: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["succeeded", "failed"]))
    .describe("`succeeded` or `failed`."),
  outcome: optionalText(MAX_OUTCOME_LENGTH).describe(
    "The business outcome, in the flow's own words. It is kept with the attempt.",
  ),
  retry: optionalFlag.describe("With `failed`: nothing took effect, so the job may be tried again."),
});

const schema = {
  summary: "Report how a flow's run ended. The URL is the credential",
  security: [],
  params: z.object({ token: z.string() }),
  body: report,
  response: { 200: z.object({ jobId: z.int(), repeated: z.boolean() }) },
};

export function addCallbacks(app: App, inForce: InForce, clock: Clock): void {
  readBodiesAsJson(app, { maxBytes: MAX_BODY_BYTES, clock });
  app.post(`${CALLBACKS_PATH}:token`, { schema }, ({ params, body }) => inForce().callbacks.report(params.token, body));
}
