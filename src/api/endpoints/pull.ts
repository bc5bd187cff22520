// The endpoints for consumers of pull routes, which receive jobs under a lock and then settle them.
import { z } from "zod";
import { JOB_STATES } from "../../core/job.ts";
import { anyJson, blankable, lifetime, numeric, optionalText } from "../../core/request-fields.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { text } from "../schemas/requests.ts";
import { namePage, onlyPage, time } from "../schemas/responses.ts";

const MAX_JOBS = 100;

const lock = blankable(lifetime.optional()).describe(
  "How long from now the lock lasts. By default, as the target says.",
);
const locked = z.strictObject({ lockToken: text.describe("As receive gave it.") });
const delay = blankable(lifetime.optional()).describe(
  "How long to hold it back. By default, as the route's `retry` says.",
);
const remark = optionalText(1_000).describe("It is kept with the attempt.");

const receive = z.strictObject({
  route: text,
  limit: numeric(z.int().min(1).max(MAX_JOBS).default(1)).describe("The most jobs to take."),
  lock,
});
const received = z.object({
  items: z.array(anyJson.describe("A job with its `lockToken`, its `lockedUntil` and its event.")),
});
const extended = z.object({ jobId: z.int(), lockedUntil: time });
const settled = z.object({ jobId: z.int(), state: z.enum(JOB_STATES), repeated: z.boolean() });

export function addPull(app: App, { inForce }: EndpointContext): void {
  app.get("/pull/routes", spec("List the routes that are pulled", namePage), () =>
    onlyPage(inForce().pull.routes.map(({ name }) => ({ name }))),
  );

  app.post(
    "/pull/receive",
    spec("Take the next jobs, each under a lock", received, { body: receive }),
    async ({ body }) => {
      const parts = inForce();
      const items = await parts.pull.receive(body.route, body.limit, body.lock);
      await parts.consumerPolls.record(body.route);
      return { items };
    },
  );

  app.post(
    "/pull/extend",
    spec("Hold a job for longer, up to its deadline", extended, { body: locked.extend({ lock }) }),
    ({ body }) => inForce().pull.extend(body.lockToken, body.lock),
  );

  app.post(
    "/pull/complete",
    spec("Say that a job is done", settled, { body: locked.extend({ outcome: remark }) }),
    ({ body }) => inForce().pull.settle(body.lockToken, { verdict: "complete", remark: body.outcome }),
  );

  app.post(
    "/pull/abandon",
    spec("Give a job back, to be tried again", settled, { body: locked.extend({ reason: remark, delay }) }),
    ({ body }) =>
      inForce().pull.settle(body.lockToken, { verdict: "abandon", remark: body.reason, delayMs: body.delay }),
  );

  app.post(
    "/pull/dead-letter",
    spec("Say that a job cannot be done", settled, { body: locked.extend({ reason: remark }) }),
    ({ body }) => inForce().pull.settle(body.lockToken, { verdict: "dead-letter", remark: body.reason }),
  );
}
