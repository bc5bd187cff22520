import { bodyOf, checkStatus, type Fixes } from "../../../clients/rest/replies.ts";
import {
  readSubscription,
  type Subscription,
  type SubscriptionRequest,
  type Subscriptions,
} from "../../../clients/rest/subscriptions.ts";
import { GRAPH, type GraphClient } from "./client.ts";

export interface Topic {
  /** Such as `/drives/{id}/root`. */
  resource(): Promise<string>;
  /** Some of `created`, `updated` and `deleted`, with commas between. */
  changeType: string;
  longestMinutes: number;
  /** The application permission that subscribing takes. */
  permission: string;
}

export class GraphSubscriptions implements Subscriptions {
  readonly longestMs: number;
  readonly #graph: GraphClient;
  readonly #topic: Topic;
  readonly #fixes: Fixes;

  constructor(graph: GraphClient, topic: Topic) {
    this.longestMs = topic.longestMinutes * 60_000;
    this.#graph = graph;
    this.#topic = topic;
    this.#fixes = {
      400: "Check that publicUrl is https and can be reached from the internet, and that this machine's clock is right.",
      403: `Give the app the application permission ${topic.permission}, with an administrator's consent.`,
      409: "The app already subscribes to this for another address. Let one source serve all the routes, or use another app.",
    };
  }

  resource(): Promise<string> {
    return this.#topic.resource();
  }

  async list(): Promise<Subscription[]> {
    const all: Subscription[] = [];
    for await (const { rows } of this.#graph.pages("/subscriptions")) {
      all.push(...rows.map((row) => readSubscription(GRAPH, row)));
    }
    return all;
  }

  async create({ expiresAt, ...request }: SubscriptionRequest): Promise<Subscription> {
    const body = {
      ...request,
      changeType: this.#topic.changeType,
      lifecycleNotificationUrl: request.notificationUrl,
      expirationDateTime: new Date(expiresAt).toISOString(),
    };
    return readSubscription(
      GRAPH,
      bodyOf(GRAPH, await this.#graph.send({ method: "POST", url: "/subscriptions", body }), this.#fixes),
    );
  }

  async renew(subscription: Subscription, expiresAt: number): Promise<number | undefined> {
    const body = { expirationDateTime: new Date(expiresAt).toISOString() };
    const reply = await this.#graph.send({ method: "PATCH", url: pathOf(subscription), body });
    return reply.status === 404 ? undefined : readSubscription(GRAPH, bodyOf(GRAPH, reply, this.#fixes)).expiresAt;
  }

  async remove(subscription: Subscription): Promise<void> {
    const reply = await this.#graph.send({ method: "DELETE", url: pathOf(subscription) });
    if (reply.status !== 404) checkStatus(GRAPH, reply, this.#fixes);
  }
}

function pathOf({ id }: Subscription): string {
  return `/subscriptions/${encodeURIComponent(id)}`;
}
