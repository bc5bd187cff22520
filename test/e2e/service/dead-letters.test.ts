import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

async function withDeadLetters(bodies, { status = 400, route, source, ...options } = {}) {
  const sink = await startSink(() => status);
  const service = await runService(oneRoute(sink, route, source), options);
  for (const body of bodies) await service.send("in", body);
  await service.idle();
  sink.answer = () => 200;
  const decide = async (action, request, headers) =>
    (await service.api(`/dead-letters/${action}`, { filter: {}, reason: "Fixed", ...request }, headers)).body;
  return { sink, service, decide };
}

test("only the route that failed runs again, under the same Idempotency-Key", async () => {
  const [erp, mail] = [await startSink(() => 400), await startSink()];
  const routes = { erp: oneRoute(erp).routes.out, mail: oneRoute(mail).routes.out };
  const service = await runService({ ...oneRoute(erp), routes });
  await service.send("in", { eventId: "e-1" });
  await service.idle();
  erp.answer = () => 200;
  const { body } = await service.api("/dead-letters/reprocess", { filter: { route: "erp" }, reason: "ERP is back" });
  await service.idle();

  expect(body).toMatchObject({ count: 1, skipped: 0 });
  expect([erp.calls.length, mail.calls.length]).toEqual([2, 1]);
  expect(erp.calls[1].headers["idempotency-key"]).toBe(erp.calls[0].headers["idempotency-key"]);
  expect(await service.list("/audit")).toMatchObject([
    { at: expect.stringMatching(/Z$/), actor: "admin", action: "reprocess", reason: "ERP is back", count: 1 },
  ]);
});

test("a reprocessed job has fresh attempts and the same key, and the old one stays as history", async () => {
  const route = { key: "@triggerBody()['k']", retry: { attempts: 2, delay: "1ms" } };
  const { sink, service, decide } = await withDeadLetters([{ k: "a" }], { route });
  sink.answer = () => 503;
  await decide("reprocess");
  await service.send("in", { k: "a" });
  await service.idle();
  expect(await service.jobs()).toMatchObject([
    { id: 1, state: "requeued", reason: "rejected", attempts: 1, key: "a" },
    { state: "dead-lettered", reason: "attempts-exhausted", attempts: 2, key: "a", requeuedFrom: 1 },
  ]);
});

test("a request sent twice runs once, a new one runs again, and all are audited", async () => {
  const { sink, service, decide } = await withDeadLetters([{}]);
  sink.answer = () => 400;
  const first = await decide("reprocess", { requestId: "r-1" });
  await service.idle();
  expect(await decide("reprocess", {}, { "idempotency-key": '"r-1"' })).toEqual({ ...first, repeated: true });
  expect(await decide("discard", { requestId: "r-1" })).toMatchObject({ status: 422, code: "request-id-reused" });
  await decide("reprocess", { requestId: "r-2" });
  await service.idle();

  expect(sink.calls).toHaveLength(3);
  expect(await service.list("/audit")).toMatchObject([
    { count: 1 },
    { count: 0, repeatOf: first.auditId },
    { count: 1 },
  ]);
});

test("450 dead letters are previewed, paced and each given an outcome", async () => {
  const clock = new VirtualClock();
  const batch = Array.from({ length: 450 }, (_, eventId) => ({ eventId }));
  const { service, decide } = await withDeadLetters([batch], { source: { splitOn: "@triggerBody()" }, clock });
  expect(await decide("reprocess", { dryRun: true })).toMatchObject({ count: 450, skipped: 0, auditId: null });
  expect(await service.list("/dead-letters", { limit: 100 })).toHaveLength(450);

  const { count, auditId } = await decide("reprocess", { pace: 10 });
  expect(count).toBe(450);
  clock.advance(999);
  await expect.poll(() => service.jobs({ state: "completed" })).toHaveLength(10);
  expect(await service.jobs({ state: "queued" })).toHaveLength(440);
  clock.advance(44_000);
  await service.idle();
  expect(await service.list(`/audit/${auditId}/jobs`)).toMatchObject(Array(450).fill({ newJobState: "completed" }));
});

test("an unknown outcome is reprocessed only when its reason is named", async () => {
  const { decide } = await withDeadLetters([{}], { status: 504 });
  for (const filter of [{ route: "out" }, { ids: [1] }]) {
    expect(await decide("reprocess", { filter })).toMatchObject({
      count: 0,
      skipped: 1,
      skippedBecause: [{ cause: expect.stringContaining("outcome-unknown"), count: 1 }],
    });
  }
  expect(await decide("reprocess", { filter: { reason: "outcome-unknown" } })).toMatchObject({ count: 1 });
});

test("a correction keeps every digit, and leaves the event as it was received", async () => {
  const body = (country) => `{"account":3544790567247868102,"rate":1.0,"country":"${country}"}`;
  const { sink, service, decide } = await withDeadLetters([body("XX"), body("YY")]);
  await decide("reprocess", { filter: { ids: [1] }, body: body("DE") });
  await service.idle();
  await service.api("/dead-letters/reprocess", `{"filter":{"ids":[2]},"reason":"Typo","body":${body("FR")}}`);
  await service.idle();

  expect(sink.calls.slice(2).map((call) => call.text)).toEqual([body("DE"), body("FR")]);
  expect((await service.api("/events/1/body")).text).toBe(body("XX"));
  expect((await service.api("/jobs/3/body")).text).toBe(body("DE"));
});

test("a correction that is malformed, or meant for many, changes nothing", async () => {
  const { service, decide } = await withDeadLetters([{}]);
  expect(await decide("reprocess", { filter: { ids: [1] }, body: "{" })).toMatchObject({ code: "malformed-json" });
  expect(await decide("reprocess", { body: "{}" })).toMatchObject({ code: "correction-of-many" });
  expect(await service.jobs()).toMatchObject([{ state: "dead-lettered" }]);
});

test("an invalid dead letter goes through the gates when it is reprocessed", async () => {
  const route = { when: "@greater(triggerBody()['n'], 0)", key: "@triggerBody()?['k']" };
  const { sink, service, decide } = await withDeadLetters([{ n: 1, k: "taken" }, {}], { status: 200, route });
  const attempt = async (body) => (await decide("reprocess", { filter: { ids: [2] }, body })).skippedBecause[0]?.cause;

  expect(await attempt(undefined)).toContain("cannot be evaluated");
  expect(await attempt({ n: 0, k: "free" })).toContain("condition is false");
  expect(await attempt({ n: 1, k: "taken" })).toBe("Job 1 has the same key.");
  expect(await attempt({ n: 1, k: "free" })).toBeUndefined();
  await service.send("in", { n: 2, k: "free" });
  await service.idle();
  expect(sink.calls.map((call) => JSON.parse(call.text).k)).toEqual(["taken", "free"]);
});

test("invalid dead letters that turn out to share a key make one job", async () => {
  const { sink, service } = await withDeadLetters([{ k: 1 }, { k: 1 }], { route: { key: "@triggerBody()?['typo']" } });
  await service.stop();
  const fixed = await runService(oneRoute(sink, { key: "@triggerBody()?['k']" }), { folder: service.folder });
  const { body } = await fixed.api("/dead-letters/reprocess", { filter: {}, reason: "Key fixed" });
  expect(body).toMatchObject({ count: 1, skipped: 1 });
});

test("dead letters are discarded or confirmed by type, key or time, and then stay so", async () => {
  const clock = new VirtualClock();
  const bodies = [{ eventType: "test", k: 1 }, { k: 2 }, { k: 3 }];
  const { service, decide } = await withDeadLetters(bodies, { route: { key: "@triggerBody()['k']" }, clock });
  await decide("discard", { filter: { type: "test" } });
  await decide("confirm", { filter: { key: "2" } });
  expect(await decide("discard", { filter: { until: "2026-01-01" } })).toMatchObject({ count: 0 });
  expect(await decide("reprocess", { filter: { ids: [1, 2] } })).toMatchObject({ count: 0 });
  expect(await service.jobs({ since: "2026-01-01T00:00:00Z" })).toMatchObject([
    { state: "discarded" },
    { state: "completed", result: "confirmed" },
    { state: "dead-lettered" },
  ]);
});

test.each([
  ["no reason", { reason: " " }],
  ["a misspelt filter", { filter: { rout: "out" } }],
  ["no filter", { filter: undefined }],
])("a decision with %s is refused", async (_, request) => {
  const { service, decide } = await withDeadLetters([{}]);
  expect(await decide("discard", request)).toMatchObject({ status: 400, code: "bad-request" });
  expect(await service.list("/audit")).toEqual([]);
});

test("a correction that names another record takes that record's key", async () => {
  const route = { key: "@triggerBody()['id']" };
  const { sink, service, decide } = await withDeadLetters([{ id: "typo" }, { id: "slip" }], { route });
  expect(await decide("reprocess", { filter: { ids: [1] }, body: { id: "INV-9" } })).toMatchObject({ count: 1 });
  expect(await decide("reprocess", { filter: { ids: [2] }, body: { id: "INV-9" } })).toMatchObject({ skipped: 1 });
  await service.send("in", { id: "INV-9" });
  await service.idle();
  expect(sink.calls.filter((call) => call.text.includes("INV-9"))).toHaveLength(1);
});

test("a limit gets past dead letters that are skipped", async () => {
  const { sink, service, decide } = await withDeadLetters([{}], { status: 504 });
  sink.answer = () => 400;
  await Promise.all(["a", "b"].map((eventId) => service.send("in", { eventId })));
  await service.idle();
  expect(await decide("reprocess", { limit: 1 })).toMatchObject({ count: 1, skipped: 1 });
});

test("a limit gets past dead letters that were overtaken", async () => {
  const { sink, service, decide } = await withDeadLetters([{ entityId: 7 }, { entityId: 8 }], {
    route: { ordered: true },
  });
  await service.send("in", { entityId: 7, version: 2 });
  await service.idle();
  expect(await decide("reprocess", { limit: 1 })).toMatchObject({ count: 1, skipped: 1 });
  expect(await decide("reprocess", { force: true })).toMatchObject({ count: 1, skipped: 0 });
  await expect.poll(() => sink.calls).toHaveLength(5);
});
