import { describe, expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { createLookup, lookupSettings } from "../../../src/integrations/http/lookup.ts";
import { flowError } from "../../stand-ins/cloud-flow.ts";
import { stoppedServer } from "../../stand-ins/raw-servers.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { aDelivery } from "./http.ts";

const TRIGGER = "/workflows/0a1b/triggers/manual/paths/invoke";

function aLookup(settings) {
  const lookup = createLookup(lookupSettings.parse(settings), new VirtualClock());
  onTestFinished(() => lookup.close());
  return lookup;
}

async function ask(reply, { path = "/invoices/@{triggerBody()['id']}", ...settings } = {}) {
  const sink = await startSink(() => reply);
  const outcome = await aLookup({ url: sink.url + path, ...settings }).ask(aDelivery({ body: { id: "a/7" } }));
  return { ...outcome, calls: sink.calls };
}

test("by default it is a GET with the job's key, and vouches for no wait", async () => {
  const { calls } = await ask(200);
  expect(calls).toMatchObject([{ method: "GET", url: "/invoices/a%2F7", headers: { "idempotency-key": "key-1" } }]);
  expect(aLookup({ url: "https://erp.test" }).afterMs).toBeUndefined();
});

test.each([
  [200, "done"],
  [404, "transient"],
  [flowError(404, "InvoiceNotFound"), "transient"],
  ...[401, 429, 500, 503, 504].map((status) => [status, "pending"]),
  ...[400, 404, 409].map((status) => [flowError(status, "WorkflowTriggerIsNotEnabled"), "pending"]),
  ...[202, 204, 302, 400, 403, 410].map((status) => [status, "unknown"]),
  [flowError(404, "WorkflowNotFound"), "unknown"],
  [{ status: 404, headers: { "content-type": "text/html" } }, "unknown"],
])("the reply %j gives %s", async (reply, kind) => {
  const wait = kind === "pending" ? { for: "lookup" } : undefined;
  expect(await ask(reply)).toMatchObject({ kind, wait, trouble: undefined });
});

test("a flow's 404 means no only if a run gave it", async () => {
  const fromRun = { status: 404, headers: { "x-ms-workflow-run-id": "0858CU01" } };
  expect(await ask(fromRun, { path: TRIGGER })).toMatchObject({ kind: "transient", runId: undefined });
  expect(await ask(404, { path: TRIGGER })).toMatchObject({ kind: "unknown" });
});

test("a question that gets no connection is asked again", async () => {
  const { origin } = await stoppedServer();
  expect(await aLookup({ url: origin }).ask(aDelivery())).toMatchObject({ kind: "pending" });
});

test("a question that cannot be made from the event is left to a person", async () => {
  expect(await ask(404, { path: "/invoices/@{triggerBody()?['missing']}" })).toMatchObject({
    kind: "unknown",
    calls: [],
  });
});

describe("found", () => {
  const found = "@contains(variables('reply')['value'], triggerBody()['id'])";

  test.each([
    [200, '{"value": ["a/7"]}', "done"],
    [200, '{"value": []}', "transient"],
    [200, '{"other": []}', "unknown"],
    [200, "<p>Sign in</p>", "unknown"],
    [200, "", "unknown"],
    [404, "", "unknown"],
  ])("reads %i %s as %s", async (status, body, kind) => {
    expect(await ask({ status, body }, { found })).toMatchObject({ kind });
  });

  test("must give true or false", async () => {
    const outcome = await ask({ status: 200, body: "{}" }, { found: "@variables('reply')?['exists']" });
    expect(outcome).toMatchObject({ kind: "unknown", detail: expect.stringContaining("neither true nor false") });
  });
});

test("its settings are held to the rules of a target's", () => {
  const { error } = lookupSettings.safeParse({ url: "https://erp.test", body: "x" });
  expect(error.issues).toMatchObject([{ path: ["body"] }]);
});
