// The endpoints through which a flow subscribes to a route, so that the route's jobs are posted to the flow's URL.
import { z } from "zod";
import type { Subscriber } from "../../store/control/index.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { text } from "../schemas/requests.ts";
import { namePage, onlyPage, pageOf, time } from "../schemas/responses.ts";

const subscription = z.object({
  id: z.string(),
  route: z.string(),
  origin: z.string().describe("Of the subscriber's URL. The rest of it is a secret."),
  actor: z.string().describe("The name of the token that was used."),
  since: time,
});

export function addSubscriptions(app: App, { store, inForce }: EndpointContext): void {
  const { subscribers } = store.control;
  app.get("/subscriptions/routes", spec("List the routes that a flow can subscribe to", namePage), () =>
    onlyPage(inForce().subscriptions.routes.map((name) => ({ name }))),
  );

  app.get("/subscriptions", spec("List the flows that have subscribed", pageOf(subscription)), async () =>
    onlyPage((await subscribers.list()).map(toApiSubscription)),
  );

  const body = z.strictObject({ route: text, url: z.string() });
  const schema = { summary: "Have a route's jobs posted to a URL", body, response: { 201: subscription } };
  app.post("/subscriptions", { schema }, async ({ body, actor }, reply) => {
    const { subscriptions, publicUrl } = inForce();
    const subscriber = await subscriptions.subscribe(body.route, body.url, actor);
    reply.code(201).header("location", `${publicUrl}${app.prefix}/subscriptions/${subscriber.id}`);
    return toApiSubscription(subscriber);
  });

  const params = z.object({ id: text });
  app.delete(
    "/subscriptions/:id",
    spec("End a subscription, if it still stands. The route's jobs then wait", z.object({}), { params }),
    async ({ params, actor }) => {
      await subscribers.remove(params.id, actor);
      return {};
    },
  );
}

function toApiSubscription({ url, ...subscriber }: Subscriber): z.output<typeof subscription> {
  return { ...subscriber, origin: new URL(url).origin };
}
