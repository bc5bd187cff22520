import { randomUUID } from "node:crypto";
import { json, refusal } from "./replies.ts";

const MINUTE = 60_000;
const SHORTEST_MINUTES = 45;

/** Adds `/subscriptions` to a Graph stand-in. Plain http stands for https, as long as it is on loopback. */
export function serveSubscriptions(graph) {
  const topics = [];
  const all = new Map();

  function live() {
    for (const [id, { expirationDateTime }] of all) if (Date.parse(expirationDateTime) <= graph.now()) all.delete(id);
    return [...all.values()];
  }
  const topicOf = (resource) => topics.find(({ pattern }) => pattern.test(`/${resource}`.replace(/^\/+/, "/")));

  /** The expiry that is granted, if any is. */
  function grant(asked, { longestMinutes }) {
    const lifeMs = Date.parse(asked) - graph.now();
    if (!(lifeMs > 0 && lifeMs <= longestMinutes * MINUTE)) return undefined;
    const grantedMs = Math.max(Math.min(lifeMs, graph.longestGrantMs), SHORTEST_MINUTES * MINUTE);
    return new Date(graph.now() + grantedMs).toISOString();
  }

  async function post(url, headers, body) {
    if (new URL(url).hostname !== "127.0.0.1" && !graph.tunnels.has(new URL(url).origin)) return undefined;
    const { origin } = new URL(url);
    const to = url.replace(origin, graph.tunnels.get(origin) ?? origin);
    const reply = await fetch(to, { method: "POST", headers, body, redirect: "manual" }).catch(() => undefined);
    return reply && { status: reply.status, type: reply.headers.get("content-type"), text: await reply.text() };
  }

  async function isValid(url) {
    if (!URL.canParse(url)) return false;
    const token = `Validation: Testing client application reachability. Request-Id: ${randomUUID()}`;
    const query = `${url.includes("?") ? "&" : "?"}${new URLSearchParams({ validationToken: token })}`;
    const reply = await post(url + query, { "content-type": "text/plain; charset=utf-8" });
    return reply?.status === 200 && reply.type?.startsWith("text/plain") && reply.text === token;
  }

  async function create({ json: body = {} }) {
    const { resource, changeType = "", notificationUrl, lifecycleNotificationUrl, clientState } = body;
    const topic = topicOf(resource);
    if (!topic || clientState?.length > 128) return refusal(400, "InvalidRequest");
    if (!changeType.split(",").every((type) => topic.changeTypes.includes(type))) return refusal(400, "InvalidRequest");
    if (!graph.permits(topic.permissions)) return refusal(403, "ExtensionError");
    const expirationDateTime = grant(body.expirationDateTime, topic);
    if (!expirationDateTime) return refusal(400, "InvalidRequest");
    if (live().some((other) => other.resource === resource && other.changeType === changeType)) {
      return refusal(409, "Conflict");
    }
    for (const url of [notificationUrl, lifecycleNotificationUrl ?? []].flat()) {
      if (!(await isValid(url))) return refusal(400, "ValidationError");
    }
    const subscription = { ...body, id: randomUUID(), expirationDateTime };
    all.set(subscription.id, subscription);
    return json(subscription, 201);
  }

  function renew(subscription, { json: body = {} }) {
    const expirationDateTime = grant(body.expirationDateTime, topicOf(subscription.resource));
    const isKnown = (key) => key === "expirationDateTime" || key === "notificationUrl";
    if (!expirationDateTime || !Object.keys(body).every(isKnown)) return refusal(400, "InvalidRequest");
    return json(Object.assign(subscription, body, { expirationDateTime }));
  }

  const one = (answer) => (call, id) => {
    const subscription = live().find((subscription) => subscription.id === id);
    return subscription ? answer(subscription, call) : refusal(404, "ResourceNotFound");
  };
  const ONE = /^\/subscriptions\/([^/]+)$/;
  graph.route("POST", /^\/subscriptions$/, [], create);
  graph.route("GET", /^\/subscriptions$/, [], () =>
    json({ value: live().map((each) => ({ ...each, clientState: null })) }),
  );
  graph.route("PATCH", ONE, [], one(renew));
  graph.route(
    "DELETE",
    ONE,
    [],
    one(({ id }) => all.delete(id) && 204),
  );

  const noticeOf = ({ id, expirationDateTime, clientState }, more) => ({
    ...{ subscriptionId: id, subscriptionExpirationDateTime: expirationDateTime, clientState, tenantId: "9f2c" },
    ...more,
  });
  const send = async (url, notice) =>
    (await post(url, { "content-type": "application/json" }, JSON.stringify({ value: [notice] })))?.status;

  return {
    /** Lets resources that match be subscribed to: `{ pattern, changeTypes, longestMinutes, permissions }`. */
    topic: (topic) => topics.push(topic),
    /** The subscriptions that have not expired. */
    subscriptions: live,
    /** Removes a subscription with no notification, as Graph may. */
    dropSubscription: (id) => all.delete(id),
    /** Sends a notice to each subscription whose resource matches, and gives the statuses of the replies. */
    notify(pattern = /./, changeType = "updated", more = {}) {
      const told = live().filter((each) => pattern.test(each.resource) && each.changeType.includes(changeType));
      return Promise.all(
        told.map((each) =>
          send(each.notificationUrl, noticeOf(each, { changeType, resource: each.resource, ...more })),
        ),
      );
    },
    sendLifecycle: (subscription, lifecycleEvent) =>
      send(subscription.lifecycleNotificationUrl, noticeOf(subscription, { lifecycleEvent })),
  };
}
