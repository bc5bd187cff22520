import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

const QUICK_RETRY = { attempts: 3, delay: "1ms" };

async function deliverOne(answer, route = {}, options = {}) {
  const sink = await startSink(answer);
  const service = await runService(oneRoute(sink, route), options);
  await service.send("in", { eventId: "e-1" });
  return { sink, service, job: async () => (await service.api("/jobs/1")).body };
}

test("an idempotent target that always gives 500 gets exactly the attempts allowed, under one key", async () => {
  const { sink, service, job } = await deliverOne(() => ({ status: 500, body: "No." }), {
    retry: QUICK_RETRY,
    target: { idempotent: true },
  });
  await service.idle();
  expect(await job()).toMatchObject({
    state: "dead-lettered",
    reason: "attempts-exhausted",
    attempts: 3,
    history: [1, 2, 3].map((number) => ({ number, outcome: "unknown", status: 500, excerpt: "No." })),
  });
  expect(sink.calls.map((call) => call.headers["idempotency-key"])).toEqual(
    Array(3).fill((await job()).idempotencyKey),
  );
});

test.each([
  [200, { state: "completed", result: "succeeded" }],
  [202, { state: "completed", result: "accepted" }],
  [403, { state: "dead-lettered", reason: "rejected" }],
  [504, { state: "dead-lettered", reason: "outcome-unknown" }],
])("a reply of %i ends the job after one call", async (status, ending) => {
  const reply = { status, headers: { "x-ms-workflow-run-id": "0858CU01" } };
  const { sink, service, job } = await deliverOne(() => reply, { retry: QUICK_RETRY });
  await service.idle();
  expect(await job()).toMatchObject({ ...ending, attempts: 1, runId: "0858CU01" });
  expect(sink.calls).toHaveLength(1);
});

test.each([
  [false, { state: "dead-lettered", reason: "outcome-unknown", attempts: 1 }],
  [true, { state: "completed", attempts: 2 }],
])("a call that times out is repeated only if the target is idempotent: %s", async (idempotent, ending) => {
  const clock = new VirtualClock();
  const { sink, job } = await deliverOne(() => undefined, { timeout: "30s", target: { idempotent } }, { clock });
  await expect.poll(() => sink.calls).toHaveLength(1);
  sink.answer = () => 200;
  clock.advance(30_000);
  await expect.poll(job).toMatchObject({ history: [{ outcome: "unknown" }] });
  clock.advance(10_000);
  await expect.poll(job).toMatchObject(ending);
});

test("a retry waits as long as Retry-After asks, but not past the deadline", async () => {
  const clock = new VirtualClock();
  const throttled = () => ({ status: 429, headers: { "retry-after": "600" } });
  const { sink, job } = await deliverOne(throttled, { retry: { maxDelay: "1m" }, deadline: "15m" }, { clock });
  await expect.poll(job).toMatchObject({ state: "queued", dueAt: new Date(clock.now() + 600_000).toISOString() });
  clock.advance(600_000);
  await expect.poll(job).toMatchObject({ state: "queued", attempts: 2 });
  clock.advance(300_000);
  await expect.poll(job).toMatchObject({ state: "dead-lettered", reason: "deadline" });
  expect(sink.calls).toHaveLength(2);
});

test("a burst reaches the target at the route's concurrency, highest priority first", async () => {
  let openGate;
  const gate = new Promise((resolve) => {
    openGate = resolve;
  });
  const sink = await startSink(() => gate.then(() => 200));
  const service = await runService(oneRoute(sink, { concurrency: 3, priority: "@triggerBody()['urgency']" }));
  await Promise.all(Array.from({ length: 50 }, (_, eventId) => service.send("in", { eventId, urgency: 0 })));
  await service.send("in", { urgency: 9 });
  await expect.poll(() => sink.calls).toHaveLength(3);
  openGate();
  await service.idle();

  expect(sink.calls).toHaveLength(51);
  expect(sink.mostAtOnce).toBe(3);
  expect(sink.calls.findIndex((call) => JSON.parse(call.text).urgency === 9)).toBeLessThan(6);
});

test("no period holds more calls than the rate allows", async () => {
  const clock = new VirtualClock();
  const sink = await startSink();
  const service = await runService(oneRoute(sink, { rate: { limit: 5, per: "1s" } }), { clock });
  await Promise.all(Array.from({ length: 12 }, (_, eventId) => service.send("in", { eventId })));
  const completedAsTimePasses = async () => {
    clock.advance(40);
    return (await service.jobs({ state: "completed" })).length;
  };
  await expect.poll(completedAsTimePasses, { interval: 1 }).toBe(12);

  const details = await Promise.all((await service.jobs()).map(({ id }) => service.api(`/jobs/${id}`)));
  const starts = details.map(({ body }) => Date.parse(body.history[0].startedAt));
  for (let n = 5; n < starts.length; n++) expect(starts[n] - starts[n - 5]).toBeGreaterThanOrEqual(1_000);
});

test("a job waits out its delay, and expires if it is still waiting after its time to live", async () => {
  const clock = new VirtualClock();
  const route = { delay: "10s", ttl: "20s", concurrency: 1, timeout: "5m" };
  const { sink, service } = await deliverOne(() => undefined, route, { clock });
  await service.send("in", { eventId: "e-2" });
  expect(await service.jobs({ state: "queued" })).toHaveLength(2);
  clock.advance(10_000);
  await expect.poll(() => sink.calls).toHaveLength(1);
  clock.advance(10_000);
  await expect.poll(service.jobs).toMatchObject([{ state: "processing" }, { reason: "expired", attempts: 0 }]);
});

test("a target that hangs holds up no other route", async () => {
  const [stuck, healthy] = [await startSink(() => undefined), await startSink()];
  const configuration = oneRoute(stuck, { concurrency: 2 });
  configuration.routes.healthy = oneRoute(healthy).routes.out;
  const service = await runService(configuration);
  await Promise.all(Array.from({ length: 30 }, (_, eventId) => service.send("in", { eventId })));
  await expect.poll(() => healthy.calls).toHaveLength(30);
  expect(stuck.calls).toHaveLength(2);
});

test("the jobs of a route that was removed are dead-lettered, and can be reprocessed once it is back", async () => {
  const { sink, service } = await deliverOne(() => 200, { delay: "1h" });
  const { folder } = service;
  await service.stop();
  const other = oneRoute(sink, { new: true }).routes.out;
  const replaced = await runService({ ...oneRoute(sink), routes: { other } }, { folder });
  await expect.poll(replaced.jobs).toMatchObject([{ state: "dead-lettered", reason: "route-removed" }]);
  const request = { filter: {}, reason: "Back" };
  expect((await replaced.api("/dead-letters/reprocess", request)).body).toMatchObject({ count: 0, skipped: 1 });
  await replaced.stop();

  const restored = await runService(oneRoute(sink), { folder });
  await restored.api("/dead-letters/reprocess", request);
  await expect.poll(() => sink.calls).toHaveLength(1);
});
