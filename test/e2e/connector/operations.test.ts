import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { awaitingSubscriber, flowUrl, installed } from "./set-up.ts";

const MAIL = { scope: "welcome-mail", key: "17" };

test.each([
  ["with a pasted token", {}, undefined],
  ["under a path, with blank fields as empty text", { prefix: "/tools/onceflow" }, ""],
  ["through a gateway, with blank fields as null", { gateway: true }, null],
])("every operation works from the definition alone: %s", async (_, setting, blank) => {
  const { platform, service, flow, inbox } = await installed(setting);
  const run = (id, inputs, runId) => platform.run(id, inputs, { blank, runId });

  expect(await platform.choices("SendEvent", "source")).toEqual(["orders", "chores"]);
  expect(await platform.choices("WhenJobIsReady", "route")).toEqual(["pushed"]);
  expect(await platform.choices("ReceiveJobs", "route")).toEqual(["pulled"]);

  const trigger = await platform.switchOn("WhenJobIsReady", { route: "pushed" }, flowUrl(flow));
  const order = { source: "orders", eventId: "order-1", body: { total: 12 } };
  expect(await run("SendEvent", order)).toMatchObject({ eventId: "order-1", duplicate: false });
  expect(await run("SendEvent", order)).toMatchObject({ duplicate: true });
  await expect.poll(() => service.jobs()).toMatchObject([{ state: "waiting" }]);
  const { callbackToken: token, ...job } = trigger.outputsOf(flow.calls[0]);
  expect(job).toMatchObject({ ...order, subject: null, attempt: 1 });
  expect(await run("ReportOutcome", { token, status: "succeeded" })).toEqual({ jobId: 1, repeated: false });
  await trigger.switchOff();
  expect(await service.list("/subscriptions")).toEqual([]);

  expect(await run("ClaimEffect", MAIL, "first")).toMatchObject({ status: "claimed" });
  expect(await run("ClaimEffect", MAIL, "second")).toMatchObject({ status: "in-progress" });
  expect(await run("ExtendClaim", MAIL, "first")).toMatchObject({ status: "claimed" });
  expect(await run("FailEffect", MAIL, "first")).toMatchObject({ status: "failed" });
  expect(await run("ClaimEffect", MAIL, "second")).toMatchObject({ status: "claimed" });
  await run("CompleteEffect", { ...MAIL, result: ["sent"] }, "second");
  expect(await run("ClaimEffect", MAIL, "third")).toEqual({ status: "done", result: ["sent"] });

  for (const body of ["text", [1], 3]) await run("SendEvent", { source: "chores", body });
  const { items } = await run("ReceiveJobs", { route: "pulled", limit: 10 });
  expect(items.map(({ body }) => body)).toEqual(["text", [1], 3]);
  const [first, second, third] = items.map(({ lockToken }) => ({ lockToken }));
  expect(await run("ExtendLock", first)).toMatchObject({ jobId: items[0].jobId });
  await run("CompleteJob", first);
  await run("AbandonJob", second);
  await run("DeadLetterJob", third);

  const states = (await service.jobs()).map(({ state }) => state);
  expect(states).toEqual(["completed", "completed", "queued", "dead-lettered"]);

  const again = await platform.switchOn("WhenJobIsReady", { route: "pushed" }, flowUrl(flow));
  writeFileSync(join(inbox, "order.txt"), "12 chairs");
  await expect.poll(() => flow.calls).toHaveLength(2);
  const received = await run("ReceiveJobs", { route: "pulled" });
  for (const { file } of [again.outputsOf(flow.calls[1]), received.items[0]]) {
    expect(file).toMatchObject({ name: "order.txt", size: 9 });
    expect(await run("DownloadFile", { token: file.token })).toBe("12 chairs");
  }
  expect([...platform.uncalled]).toEqual([]);
});

test("every optional field is taken, with numbers as text and text as numbers", async () => {
  const { platform, service, flow } = await installed();
  const fields = { type: "paid", actor: "ann", occurredAt: "2026-03-01T10:00:00Z", correlationId: "trace" };
  await platform.run("SendEvent", { source: "chores", eventId: 1, subject: 17, version: 3, ...fields });
  for (const eventId of [2, 3]) await platform.run("SendEvent", { source: "chores", eventId });
  const { items } = await platform.run("ReceiveJobs", { route: "pulled", limit: "3", lock: "PT1M" });
  expect(items[0]).toMatchObject({ eventId: "1", subject: "17", version: "3", ...fields, body: null });

  const [first, second, third] = items.map(({ lockToken }) => ({ lockToken }));
  const { lockedUntil } = await platform.run("ExtendLock", { ...first, lock: "10m" });
  expect(Date.parse(lockedUntil)).toBeGreaterThan(Date.parse(items[0].lockedUntil));
  await platform.run("CompleteJob", { ...first, outcome: 4711 });
  await platform.run("AbandonJob", { ...second, reason: "Busy", delay: "1m" });
  await platform.run("DeadLetterJob", { ...third, reason: 404 });
  expect((await service.api("/jobs/1")).body.history).toMatchObject([{ excerpt: "4711" }]);

  await platform.run("ClaimEffect", { ...MAIL, key: 17, ttl: "1h" });
  await platform.run("ExtendClaim", { ...MAIL, ttl: "2h" });
  await platform.run("FailEffect", { ...MAIL, reason: 429 });

  const trigger = await platform.switchOn("WhenJobIsReady", { route: "pushed" }, flowUrl(flow));
  await platform.run("SendEvent", { source: "orders" });
  await expect.poll(() => service.jobs({ route: "pushed" })).toMatchObject([{ state: "waiting" }]);
  const token = trigger.outputsOf(flow.calls[0]).callbackToken;
  await platform.run("ReportOutcome", { token, status: "failed", outcome: 503, retry: "True" });
  expect(await service.jobs({ route: "pushed" })).toMatchObject([{ state: "queued" }]);
});

test("a run's id that the designer left unevaluated is refused, as all runs would share it", async () => {
  const { api, list } = await awaitingSubscriber();
  const { status, text } = await api("/ledger/claim", { ...MAIL, owner: "@{workflow()?['run']?['name']}" });
  expect([status, text]).toEqual([400, expect.stringContaining("Enter it as an expression")]);
  expect(await list("/ledger")).toEqual([]);
});

test("a token is taken bare, after Bearer or as Basic's password, and in no other way", async () => {
  const { api } = await awaitingSubscriber();
  const basic = (pair) => `Basic ${Buffer.from(pair).toString("base64")}`;
  const statusesOf = (...headers) =>
    Promise.all(headers.map(async (authorization) => (await api("/jobs", undefined, { authorization })).status));

  const right = [ADMIN_TOKEN, `Bearer ${ADMIN_TOKEN}`, basic(`ann:${ADMIN_TOKEN}`), basic(`:${ADMIN_TOKEN}`)];
  expect(await statusesOf(...right)).toEqual(right.map(() => 200));
  const wrong = ["", "wrong", "Bearer", basic(`${ADMIN_TOKEN}:`), basic(ADMIN_TOKEN), `Digest ${ADMIN_TOKEN}`];
  expect(await statusesOf(...wrong)).toEqual(wrong.map(() => 401));
});

test("the connector offers the fields that the API describes, and requires the same ones", async () => {
  const { api } = await awaitingSubscriber();
  const described = (await api("/openapi.json")).body.paths;
  const { paths } = JSON.parse(readFileSync("connector/apiDefinition.swagger.json", "utf8"));
  const fieldsOf = ({ properties, required }) => [Object.keys(properties).sort(), required.toSorted()];
  for (const [path, { post }] of Object.entries(paths).filter(([, { post }]) => post)) {
    const taken = described[path].post.requestBody.content["application/json"].schema;
    expect(fieldsOf(post.parameters.at(-1).schema), path).toEqual(fieldsOf(taken));
  }
});
