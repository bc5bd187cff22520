import { expect } from "vitest";
import { onceflow } from "../../cli/run.ts";
import { Platform } from "../../stand-ins/power-platform.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { ADMIN_TOKEN, clientOf } from "../../support/client.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { runService } from "../../support/service.ts";
import { runScene } from "../flow-calls/fixture.ts";

export const SIG = "s1gnature-of_the-flow";

/** A trigger's URL as the platform makes it: saving a flow changes the version and the signature. */
export function flowUrl({ url }, { flow = "a", version = 1 } = {}) {
  return `${url}/workflows/${flow.repeat(32)}/versions/${version}/triggers/job/run?api-version=1&sig=${SIG}${version}`;
}

/** A service with an `api` source, `in`, and one route, `out`, that waits for a subscriber. */
export async function awaitingSubscriber({ route, target, source } = {}, options = {}) {
  const flow = await startSink(() => 202);
  const configuration = {
    publicUrl: "https://onceflow.test",
    sources: { in: { type: "api", ...source }, hook: { type: "webhook", auth: { type: "none" } } },
    routes: { out: { source: "in", ...route, target: { type: "subscriber", allowOrigins: flow.url, ...target } } },
  };
  const scene = await runScene(configuration, options);
  const asAdmin = { authorization: `Bearer ${ADMIN_TOKEN}` };
  return {
    ...scene,
    flow,
    configuration,
    state: (fields) => scene.api("/send", { source: "in", ...fields }),
    subscribe: (url = flowUrl(flow)) => scene.api("/subscriptions", { route: "out", url }),
    unsubscribe: ({ body }) => scene.call("DELETE", `/api/v1/subscriptions/${body.id}`, undefined, asAdmin),
  };
}

/** The service behind a proxy that serves it under `prefix`, and the platform with its connector installed. */
export async function installed({ prefix = "", gateway = false } = {}) {
  const flow = await startSink(() => 202);
  const proxy = await startSink(async ({ method, url, headers, body }) => {
    if (!url.startsWith(`${prefix}/`)) return 404;
    const reply = await clientOf(service.url).call(method, url.slice(prefix.length), body, headers);
    return { status: reply.status, headers: reply.headers, body: reply.text };
  });
  const inbox = temporaryFolder();
  const service = await runService({
    publicUrl: proxy.url + prefix,
    sources: {
      orders: { type: "api" },
      chores: { type: "api" },
      inbox: { type: "folder", path: inbox, settle: "20ms" },
      hook: { type: "webhook", auth: { type: "none" } },
    },
    routes: {
      pushed: { source: ["orders", "inbox"], target: { type: "subscriber", allowOrigins: flow.url, callback: true } },
      pulled: { source: ["chores", "inbox"], target: { type: "pull" } },
    },
  });
  const { token } = (await service.api("/tokens", { name: "flows", scopes: ["consume", "ledger", "send"] })).body;

  const out = temporaryFolder();
  const written = await onceflow(["connector", "--out", out, ...(gateway ? ["--gateway"] : [])], {
    cwd: service.folder,
  });
  expect(written.code, written.stderr).toBe(0);
  const connection = gateway
    ? { authType: "basic", username: "ann", password: token, gateway: "office" }
    : { api_key: token };
  return { service, flow, inbox, platform: new Platform(out, connection) };
}
