// The endpoints that need no token because their URL holds a secret: a flow's callback and a sender's status URL.
import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import { CALLBACKS_PATH } from "../../engine/worker/callbacks.ts";
import { REPLIES_PATH, type Replies } from "../../operations/replies.ts";
import type { App, InForce } from "../app.ts";
import { readBodiesAsJson } from "../body.ts";
import { optionalFlag, optionalText } from "../schemas/requests.ts";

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

const schema__replies = {
  summary: "Ask again for the reply to an event. The URL is the credential",
  security: [],
  params: z.object({ token: z.string() }),
};

export function addReplies(app: App, replies: Replies): void {
  app.get(`${REPLIES_PATH}:token`, { schema: schema__replies }, async ({ params }, reply) => {
    const { status, headers = {}, body } = await replies.status(params.token);
    return reply
      .code(status)
      .headers({ ...headers, "cache-control": "no-store" })
      .send(body instanceof Uint8Array ? Buffer.from(body) : body);
  });
}
