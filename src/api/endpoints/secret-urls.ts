// The endpoints that need no API token because their URL holds a secret: the callback by which a flow reports how its
// run ended, and the status URL at which an event's sender polls for the target's reply.
import { z } from "zod";
import { optionalFlag, optionalText } from "../../core/request-fields.ts";
import { CALLBACKS_PATH } from "../../engine/worker/callbacks.ts";
import { REPLIES_PATH, type Replies } from "../../operations/replies.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { readBodiesAsJson } from "../body.ts";

const MAX_BODY_BYTES = 16 * 2 ** 10;
const MAX_OUTCOME_LENGTH = 1_000;

const callbackReport = z.strictObject({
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

const params = z.object({ token: z.string() });

export function addCallbacks(app: App, { inForce, clock }: EndpointContext): void {
  readBodiesAsJson(app, { maxBytes: MAX_BODY_BYTES, clock });
  const receipt = z.object({ jobId: z.int(), repeated: z.boolean() });
  const request = { security: [], params, body: callbackReport };
  app.post(
    `${CALLBACKS_PATH}:token`,
    spec("Report how a flow's run ended. The URL is the credential", receipt, request),
    ({ params, body }) => inForce().callbacks.report(params.token, body),
  );
}

export function addReplies(app: App, replies: Replies): void {
  const schema = { summary: "Ask again for the reply to an event. The URL is the credential", security: [], params };
  app.get(`${REPLIES_PATH}:token`, { schema }, async ({ params }, reply) => {
    const { status, headers = {}, body } = await replies.status(params.token);
    return reply
      .code(status)
      .headers({ ...headers, "cache-control": "no-store" })
      .send(body instanceof Uint8Array ? Buffer.from(body) : body);
  });
}
