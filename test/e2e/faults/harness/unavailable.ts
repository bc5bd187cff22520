import { expect } from "vitest";

/** Expects that the node is alive, says that it is not ready, and asks senders to come back. */
export async function expectUnavailable(node) {
  expect(await node.call("GET", "/readyz")).toMatchObject({ status: 503 });
  expect(await node.call("GET", "/healthz")).toMatchObject({ status: 200 });
  expect(await node.send("in", { eventId: "refused" })).toMatchObject({
    status: 503,
    headers: { "retry-after": expect.stringMatching(/^[1-9]\d*$/) },
    body: { code: "store-unavailable" },
  });
}
