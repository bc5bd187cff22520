import { z } from "zod";
import { JOB_STATES } from "../../core/job.ts";
import type { App, InForce } from "../app.ts";
import { anyJson, blankable, lifetime, numeric, optionalText, text } from "../schemas/requests.ts";
import { exactSerializer, namePage, time } from "../schemas/responses.ts";

const MOST_JOBS = 100;

const lock = blankable(lifetime.optional()).describe(
  "How long from now the lock lasts. By default, as the target says.",
);
const locked = z.strictObject({ lockToken: text.describe("As receive gave it.") });
const remark = optionalText(1_000).describe("It is kept with the attempt.");

const receive = z.strictObject({
  route: text,
  limit: numeric(z.int().min(1).max(MOST_JOBS).default(1)).describe("The most jobs to take."),
  lock,
});
const received = z.object({
  items: z.array(anyJson.describe("A job with its `lockToken`, its `lockedUntil` and its event.")),
});
const settled = z.object({ jobId: z.int(), state: z.enum(JOB_STATES), repeated: z.boolean() });

/** Give it an `app` of its own: it changes how answers are written. */
export function addPull(app: App, inForce: InForce): void {
  app.setSerializerCompiler(exactSerializer);
  const settling = <Body>(summary: string, body: Body) => ({ schema: { summary, body, response: { 200: settled } } });

  app.get(
    "/pull/routes",
    { schema: { summary: "List the routes that are pulled", response: { 200: namePage } } },
    () => ({
      items: inForce().pull.routes.map(({ name }) => ({ name })),
      next: null,
    }),
  );

  app.post(
    "/pull/receive",
    { schema: { summary: "Take the next jobs, each under a lock", body: receive, response: { 200: received } } },
    async ({ body }) => {
      const { pull, visits } = inForce();
      const items = await pull.receive(body.route, body.limit, body.lock);
      await visits.record(body.route);
      return { items };
    },
  );

  app.post(
    "/pull/extend",
    {
      schema: {
        summary: "Hold a job for longer, up to its deadline",
        body: locked.extend({ lock }),
        response: { 200: z.object({ jobId: z.int(), lockedUntil: time }) },
      },
    },
    ({ body }) => inForce().pull.extend(body.lockToken, body.lock),
  );

  app.post("/pull/complete", settling("Say that a job is done", locked.extend({ outcome: remark })), ({ body }) =>
    inForce().pull.settle(body.lockToken, { verdict: "complete", remark: body.outcome }),
  );

  const delay = blankable(lifetime.optional()).describe(
    "How long to hold it back. By default, as the route's `retry` says.",
  );
  app.post(
    "/pull/abandon",
    settling("Give a job back, to be tried again", locked.extend({ reason: remark, delay })),
    ({ body }) =>
      inForce().pull.settle(body.lockToken, { verdict: "abandon", remark: body.reason, delayMs: body.delay }),
  );

  app.post(
    "/pull/dead-letter",
    settling("Say that a job cannot be done", locked.extend({ reason: remark })),
    ({ body }) => inForce().pull.settle(body.lockToken, { verdict: "dead-letter", remark: body.reason }),
  );
}
