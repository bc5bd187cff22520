import { expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { aDelivery, aTarget } from "./http.ts";

const callbackUrl = "https://onceflow.test/callbacks/0ne-time";

async function deliver(reply) {
  const sink = await startSink(() => reply);
  const outcome = await aTarget({ url: sink.url, callback: true }).deliver(aDelivery({ callbackUrl }));
  return { outcome, call: sink.calls[0] };
}

test.each([200, 202, 204])("after a %i the job waits for the callback, whatever the Location", async (status) => {
  const { outcome, call } = await deliver({ status, headers: { location: "/runs/1" } });
  expect(outcome).toMatchObject({ kind: "pending", wait: { for: "callback" } });
  expect(call.headers["x-onceflow-callback-url"]).toBe(callbackUrl);
});

test("a refusal waits for no callback", async () => {
  expect((await deliver(400)).outcome).toMatchObject({ kind: "permanent", wait: undefined });
});

test("an echo of the callback URL or of its token is hidden", async () => {
  const { outcome } = await deliver({
    status: 200,
    body: `${callbackUrl} ${encodeURIComponent(callbackUrl)} 0ne-time`,
  });
  expect(outcome.excerpt).toBe("*** *** ***");
});
