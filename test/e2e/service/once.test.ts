import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

const KEY = "@concat(triggerBody()?['entityId'], ':', string(triggerBody()?['version']))";
const HOUR = 3_600_000;

async function run(route, source, options) {
  const sink = await startSink();
  return { sink, service: await runService(oneRoute(sink, route, source), options) };
}

test("the reply carries the ids, and the job is visible by then", async () => {
  const { service } = await run({ delay: "1h" });
  const { status, body } = await service.send("in", { eventId: "e-1", correlationId: "c-1" });
  expect([status, body]).toEqual([202, { eventId: "e-1", correlationId: "c-1", duplicate: false }]);
  expect((await service.api("/jobs?route=out&state=queued&limit=5")).body).toMatchObject({
    items: [
      { route: "out", state: "queued", reason: null, attempts: 0, key: null, eventId: "e-1", correlationId: "c-1" },
    ],
    next: null,
  });
});

test.each([
  ["nested", { resource: { type: "invoice", id: 17 } }],
  ["flat", { entity: "invoice", entityId: "17" }],
])("the fields of the %s event shape are read", async (_, shape) => {
  const { service } = await run();
  await service.send("in", {
    eventId: 5,
    eventType: "invoice.approved",
    occurredAt: "2026-03-01",
    version: 2,
    ...shape,
  });
  expect(await service.list("/events")).toMatchObject([
    { eventId: "5", type: "invoice.approved", occurredAt: "2026-03-01", subject: "17", version: "2" },
  ]);
});

test("one id at 0, 2 and 29 hours makes one run, and another after the window", async () => {
  const clock = new VirtualClock();
  const { sink, service } = await run({}, { dedupe: "7d" }, { clock });
  const replies = [];
  for (const hours of [0, 2, 27, 7 * 24]) {
    clock.jump(hours * HOUR);
    replies.push(await service.send("in", { eventId: "e-1" }));
    await service.idle();
  }
  expect(replies.map(({ status, body }) => [status, body.duplicate])).toEqual([
    [202, false],
    [202, true],
    [202, true],
    [202, false],
  ]);
  expect(replies[2].body.correlationId).toBe(replies[0].body.correlationId);
  expect(sink.calls).toHaveLength(2);
});

test("one version sent 20 times at once under different ids runs once, and the next version runs too", async () => {
  const { sink, service } = await run({ key: KEY });
  await Promise.all(Array.from({ length: 20 }, (_, n) => service.send("in", { eventId: n, entityId: 7, version: 41 })));
  await service.send("in", { eventId: "next", entityId: 7, version: 42 });
  await service.idle();

  const jobs = await service.jobs();
  expect(jobs.map((job) => job.key)).toEqual(["7:41", "7:42"]);
  expect(sink.calls).toHaveLength(2);
  const details = await Promise.all((await service.list("/events")).map(({ seq }) => service.api(`/events/${seq}`)));
  const verdicts = details.flatMap(({ body }) => body.verdicts);
  expect(verdicts).toMatchObject(Array(19).fill({ route: "out", verdict: "duplicate", firstJobId: jobs[0].id }));
});

test("ids and keys that differ only in the last digit of a 64-bit number are not duplicates", async () => {
  const { sink, service } = await run({ key: KEY });
  for (const n of ["9007199254740992", "9007199254740993"]) {
    await service.send("in", `{"eventId":${n},"entityId":${n},"version":1}`);
  }
  await service.idle();
  expect(sink.calls).toHaveLength(2);
});

test.each([
  ["no id", {}],
  ["an id that is null", { id: "@triggerBody()?['missing']" }],
  ["an id with a null part", { id: "@concat('x', triggerBody()?['missing'])" }],
])("an event with %s is never taken for a duplicate", async (_, source) => {
  const { sink, service } = await run({}, source);
  for (const n of [1, 2, 1]) await service.send("in", { n });
  await service.idle();
  expect(await service.jobs()).toMatchObject([{ state: "completed" }, { state: "completed" }, { reason: "conflict" }]);
  expect(new Set(sink.calls.map((call) => call.headers["idempotency-key"])).size).toBe(2);
});

test.each([
  [true, 3],
  [["@triggerBody()?['n']"], 2],
])("the fingerprint %j tells repeats of events that have no id", async (fingerprint, runs) => {
  const { sink, service } = await run({}, { fingerprint });
  for (const body of [
    { n: 1, at: 1 },
    { n: 1, at: 1 },
    { n: 1, at: 2 },
    { n: 2, at: 2 },
  ])
    await service.send("in", body);
  await service.idle();
  expect(sink.calls).toHaveLength(runs);
});

test("each route judges an event for itself, and one that cannot affects no other", async () => {
  const sink = await startSink();
  const route = (name, settings) => [
    name,
    { source: "in", ...settings, target: { type: "http", url: `${sink.url}/${name}` } },
  ];
  const routes = Object.fromEntries([
    route("all"),
    route("matching", { when: ["@equals(triggerBody()?['f'], true)", "@not(empty(triggerBody()?['entityId']))"] }),
    route("other", { when: "@equals(triggerBody()?['f'], 'True')" }),
    route("failing", { when: "@greater(triggerBody()['absent'], 1)" }),
    route("not-boolean", { when: "@triggerBody()?['entityId']" }),
    route("null-key", { key: KEY }),
  ]);
  const service = await runService({ ...oneRoute(sink), routes });
  expect((await service.send("in", { f: true, entityId: "7" })).status).toBe(202);
  await service.idle();

  expect(sink.calls.map((call) => call.url).sort()).toEqual(["/all", "/matching"]);
  expect((await service.api("/events/1")).body.verdicts).toMatchObject([{ route: "other", verdict: "filtered" }]);
  expect(await service.list("/dead-letters")).toMatchObject([
    { route: "failing", reason: "invalid", detail: expect.stringContaining("absent") },
    { route: "not-boolean", reason: "invalid", detail: expect.stringContaining("true or false") },
    { route: "null-key", reason: "invalid", detail: expect.stringContaining("version") },
  ]);
});

test("an event that breaks the contract is refused or parked, as the user chose", async () => {
  const schema = { type: "object", required: ["amount"] };
  const refusing = await run({}, { contract: { schema } });
  const refusal = await refusing.service.send("in", { eventId: "e" });
  expect(refusal.body).toMatchObject({
    status: 422,
    code: "contract-broken",
    detail: expect.stringContaining("amount"),
  });
  expect(await refusing.service.list("/events")).toEqual([]);

  const parking = await run({}, { contract: { schema, onInvalid: "park" } });
  expect((await parking.service.send("in", { eventId: "e" })).status).toBe(202);
  expect(await parking.service.jobs()).toMatchObject([{ state: "dead-lettered", reason: "invalid", attempts: 0 }]);
});

test("the correlation id reaches the target in a form that a header can hold", async () => {
  const { sink, service } = await run();
  const { body } = await service.send("in", { eventId: "nul\0", correlationId: "Köln\r\nx: 1" });
  await service.idle();
  expect(body.correlationId).toBe("K%C3%B6ln%0D%0Ax:%201");
  expect(sink.calls[0].headers).toMatchObject({
    "x-correlation-id": body.correlationId,
    "x-ms-client-tracking-id": body.correlationId,
  });
});

test("no secret and no payload reaches the log", async () => {
  const sink = await startSink(({ text, url }) => ({ status: 400, body: text + url }));
  const auth = { type: "token", header: "x-key", secrets: ["MARKED-token"] };
  const route = {
    key: "@triggerBody()['mail']",
    when: "@greater(int(triggerBody()['n']), 0)",
    target: { url: `${sink.url}/?sig=MARKED-sig` },
  };
  const service = await runService(oneRoute(sink, route, { auth }));
  const bodies = [{ n: 1, mail: "MARKED-mail" }, { n: "MARKED-text" }, { n: 0, x: "MARKED" }, '{"MARKED": MARKED}'];
  for (const body of bodies) await service.send("in", body, { "x-key": "MARKED-token" });
  await service.send("in", {}, { "x-key": "MARKED-wrong" });
  await service.idle();

  const messages = service.logs.map((entry) => entry.msg);
  expect(messages).toEqual(expect.arrayContaining(["job dead-lettered", "event filtered", "request refused"]));
  expect(JSON.stringify(service.logs)).not.toContain("MARKED");
  expect(service.logs).toContainEqual(expect.objectContaining({ msg: "event accepted", sender: "127.0.0.1" }));
});
