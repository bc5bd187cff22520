import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { httpServer, stoppedServer } from "../../stand-ins/raw-servers.ts";
import { aDelivery, aTarget } from "./http.ts";

const PATH = "/workflows/0a1b2c/invoke?api-version=1&sig=s3cr%2Ft";
const RUN = { "x-ms-workflow-run-id": "08584CU01" };
const flowError = (code) => JSON.stringify({ error: { code, message: "Words of the reply." } });

async function outcomeOf({ status = 200, headers, body }, settings = {}) {
  const { origin } = await httpServer((response) => response.writeHead(status, headers).end(body));
  return aTarget({ url: origin + PATH, ...settings }).deliver(aDelivery());
}

describe.each([
  ["done", [200, 201, 204, 299]],
  ["accepted", [202]],
  ["transient", [408, 423, 425]],
  ["unknown", [500, 502, 504, 507, 520, 524, 600]],
  ["permanent", [301, 304, 400, 403, 404, 409, 422, 501, 505]],
])("the outcome is %s", (kind, statuses) => {
  test.each(statuses)("after %i", async (status) => {
    expect(await outcomeOf({ status })).toEqual({
      kind,
      status,
      detail: expect.stringContaining(`answered ${status}`),
    });
  });
});

test.each([
  [401, "unauthorized"],
  [429, "throttled"],
  [503, "unreachable"],
])("a %i is transient and a sign that the target is %s, unless the route moves it", async (status, trouble) => {
  expect(await outcomeOf({ status })).toMatchObject({ kind: "transient", trouble });
  expect(await outcomeOf({ status }, { statuses: { [status]: "transient" } })).toMatchObject({ trouble: undefined });
});

test("a 401 that a run chose to answer is a refusal of the job", async () => {
  expect(await outcomeOf({ status: 401, headers: RUN })).toMatchObject({ kind: "permanent", trouble: undefined });
});

test("a call that our own stop kept back is no sign of trouble", async () => {
  const target = aTarget({ url: (await httpServer()).origin });
  await target.close();
  expect(await target.deliver(aDelivery())).toMatchObject({ kind: "transient", trouble: undefined });
});

test("a call that was never sent is transient", async () => {
  const { origin } = await stoppedServer();
  expect(await aTarget({ url: origin + PATH }).deliver(aDelivery())).toEqual({
    kind: "transient",
    detail: "The call was not sent, because the connection was refused (ECONNREFUSED).",
    trouble: "unreachable",
  });
});

test("a call that was sent and never answered is unknown", async () => {
  const { origin, requests } = await httpServer(() => {});
  const clock = new VirtualClock();
  const outcome = aTarget({ url: origin + PATH }, clock).deliver(aDelivery({ timeoutMs: 600_000 }));
  await expect.poll(() => requests.length).toBe(1);

  clock.advance(600_000);

  expect(await outcome).toEqual({
    kind: "unknown",
    detail: "The call was sent and may have taken effect, but the timeout of 10m ran out.",
  });
});

test("a redirect is not followed", async () => {
  const { origin, requests } = await httpServer((response) => response.writeHead(307, { location: "/next" }).end());
  const outcome = await aTarget({ url: origin }).deliver(aDelivery());
  expect(outcome).toMatchObject({ kind: "permanent", detail: expect.stringContaining("not followed") });
  expect(requests).toHaveLength(1);
});

test.each([
  { status: 500, headers: RUN },
  { status: 503, headers: RUN },
  { status: 502, body: flowError("NoResponse") },
  { status: 500, headers: RUN, body: flowError("WorkflowTriggerIsNotEnabled") },
])("a server error from a run that had started is unknown: %j", async (reply) => {
  expect(await outcomeOf(reply)).toMatchObject({ kind: "unknown", runId: reply.headers && "08584CU01" });
});

test.each([400, 409])("a flow that is switched off is retried, even if the route counts %i as done", async (status) => {
  const reply = { status, body: flowError("WorkflowTriggerIsNotEnabled") };
  expect(await outcomeOf(reply, { statuses: { [status]: "done" } })).toMatchObject({
    kind: "transient",
    detail: expect.stringContaining("the flow is switched off"),
    trouble: "switched-off",
  });
});

test.each([
  [409, "done"],
  [202, "done"],
  [504, "transient"],
  [200, "unknown"],
  [500, "permanent"],
])("a route can move %i to %s", async (status, kind) => {
  expect(await outcomeOf({ status, headers: RUN }, { statuses: { [status]: kind } })).toMatchObject({ kind });
});

test.each([
  ["7", 7_000],
  ["Thu, 01 Jan 2026 00:02:00 GMT", 120_000],
  [["3", "9"], 3_000],
])("Retry-After %j is passed on", async (value, retryAfterMs) => {
  expect(await outcomeOf({ status: 429, headers: { "retry-after": value } })).toMatchObject({ retryAfterMs });
});

describe("the excerpt", () => {
  test("holds the reply's words, and the detail does not", async () => {
    const body = flowError("TriggerInputSchemaMismatch");
    expect(await outcomeOf({ status: 400, body })).toMatchObject({
      detail: "The target answered 400 Bad Request.",
      excerpt: body,
    });
  });

  test("is short, whole characters, and free of control characters", async () => {
    const { excerpt } = await outcomeOf({ body: `\0a\x1b${"😀".repeat(100_000)}` });
    expect(excerpt).toBe(`a${"😀".repeat(499)}`);
  });

  test.each([
    [`No route for ${PATH}`, "No route for ***?api-version=1&sig=***"],
    ['s3cr/t "s3cr\\/t" s3cr%252Ft', '*** "***" ***'],
    ["Unknown tenant contoso-prod", "Unknown tenant ***"],
  ])("hides the secrets in %s", async (body, excerpt) => {
    const headers = { "x-tenant": "contoso-prod" };
    expect(await outcomeOf({ body }, { headers })).toMatchObject({ excerpt });
  });

  test("hides a bearer token that is echoed without its scheme", async () => {
    const { origin } = await httpServer((response) => response.end("t0k3n has expired"));
    const target = aTarget({ url: origin, headers: { Authorization: "Bearer t0k3n" } });
    expect(await target.deliver(aDelivery())).toMatchObject({ excerpt: "*** has expired" });
  });

  test("keeps no part of a secret that lies across its end", async () => {
    const { excerpt } = await outcomeOf({ body: `${".".repeat(996)}s3cr%2Ft` });
    expect(excerpt).toBe(`${".".repeat(996)}***`);
  });
});
