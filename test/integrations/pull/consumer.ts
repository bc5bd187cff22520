import { runScene } from "../../e2e/flow-calls/fixture.ts";

function pulledRoute(route = {}) {
  return {
    sources: { in: { type: "webhook", auth: { type: "none" } } },
    routes: { out: { source: "in", ...route, target: { type: "pull", lock: "5s", ...route.target } } },
  };
}

/** Adds a consumer's API calls to a running service. */
export function withConsumer(service) {
  return {
    ...service,
    receive: async (request = {}) => (await service.api("/pull/receive", { route: "out", ...request })).body.items,
    tell: (call, { lockToken }, fields = {}) => service.api(`/pull/${call}`, { lockToken, ...fields }),
  };
}

export async function runPulled(route, options) {
  return withConsumer(await runScene(pulledRoute(route), options));
}
