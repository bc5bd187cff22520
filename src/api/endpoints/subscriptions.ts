import { z } from "zod";
import type { Subscriber, SubscriberRecords } from "../../store/control/index.ts";
import type { App, InForce } from "../app.ts";
import { text } from "../schemas/requests.ts";
import { namePage, pageOf, time } from "../schemas/responses.ts";

const subscription = z.object({
  id: z.string(),
  route: z.string(),
  origin: z.string().describe("Of the subscriber's URL. The rest of it is a secret."),
  actor: z.string().describe("The name of the token that was used."),
  since: time,
});

function shown({ url, ...subscriber }: Subscriber): z.output<typeof subscription> {
  return { ...subscriber, origin: new URL(url).origin };
}

export function addSubscriptions(app: App, records: SubscriberRecords, inForce: InForce): void {
  app.get(
    "/subscriptions/routes",
    { schema: { summary: "List the routes that a flow can subscribe to", response: { 200: namePage } } },
    () => ({ items: inForce().subscriptions.routes.map((name) => ({ name })), next: null }),
  );

  app.get(
    "/subscriptions",
    { schema: { summary: "List the flows that have subscribed", response: { 200: pageOf(subscription) } } },
    async () => ({ items: (await records.list()).map(shown), next: null }),
  );

  app.post(
    "/subscriptions",
    {
      schema: {
        summary: "Have a route's jobs posted to a URL",
        body: z.strictObject({ route: text, url: z.string() }),
        response: { 201: subscription },
      },
    },
    async ({ body, actor }, reply) => {
      const { subscriptions, publicUrl } = inForce();
      const subscriber = await subscriptions.subscribe(body.route, body.url, actor);
      reply.code(201).header("location", `${publicUrl}${app.prefix}/subscriptions/${subscriber.id}`);
      return shown(subscriber);
    },
  );

  app.delete(
    "/subscriptions/:id",
    {
      schema: {
        summary: "End a subscription, if it still stands. The route's jobs then wait",
        params: z.object({ id: text }),
        response: { 200: z.object({}) },
      },
    },
    async ({ params, actor }) => {
      await records.remove(params.id, actor);
      return {};
    },
  );
}
