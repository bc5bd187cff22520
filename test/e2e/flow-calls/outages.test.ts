import { describe, expect, test } from "vitest";
import { flowError, runs, startFlow } from "../../stand-ins/cloud-flow.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, writeConfiguration } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { inFrontOf, PUBLIC_URL } from "./fixture.ts";

const MINUTE = 60_000;
const CONCURRENCY = 20;

/** Queues the jobs behind an operator's pause, so that all are there when the first call goes out. */
async function queue(scene, count) {
  await scene.api("/routes/out/pause", { reason: "Filling" });
  for (let first = 0; first < count; first += 50) {
    await Promise.all(
      Array.from({ length: Math.min(50, count - first) }, (_, n) => scene.send("in", { n: first + n })),
    );
  }
  await scene.api("/routes/out/resume", { reason: "Filled" });
}

async function startGateway(status = 502) {
  const sink = await startSink(() => sink.status);
  const setStatus = (next) => Object.assign(sink, { status: next, pingStatus: next === 200 ? 404 : next });
  return Object.assign(setStatus(status), { recover: () => setStatus(200) });
}

/** Lets this many probes go by, a minute apart. */
async function probes(scene, sink, count) {
  for (let probe = 0; probe < count; probe++) {
    await expect.poll(async () => (await scene.route()).jobs.processing ?? 0, { interval: 5 }).toBe(0);
    const before = sink.pings.length;
    scene.clock.advance(MINUTE);
    await scene.inTime(() => sink.pings.length).toBeGreaterThan(before);
  }
  await expect.poll(async () => (await scene.route()).jobs.processing ?? 0).toBe(0);
}

const inDoubt = async (scene) => (await scene.jobs({ reason: "outcome-unknown" })).length;
const PAUSED = { paused: { by: "target", reason: expect.stringMatching(/in a row.*may have taken effect.*502/) } };

describe.each(databases)("on $name", (database) => {
  test("of 1,000 jobs, half an hour of 502 leaves little more than the concurrency in doubt, and the rest drain", async () => {
    const gateway = await startGateway();
    const scene = await inFrontOf(gateway, {}, database.place());
    await queue(scene, 1_000);
    await expect.poll(scene.route).toMatchObject(PAUSED);
    await probes(scene, gateway, 30);
    const doubts = await inDoubt(scene);
    expect(doubts).toBeLessThanOrEqual(CONCURRENCY + 5);

    gateway.recover();
    await probes(scene, gateway, 1);
    await expect.poll(scene.route).toMatchObject({ paused: null, jobs: { completed: 1_000 - doubts } });
    expect(new Set(gateway.calls.map(({ text }) => text)).size).toBe(1_000);
    expect(gateway.calls).toHaveLength(1_000);
  }, 120_000);

  test("pings use up none of the budget", async () => {
    const gateway = await startGateway();
    const scene = await inFrontOf(gateway, { concurrency: 1, budget: 10 }, database.place());
    await queue(scene, 10);
    await expect.poll(scene.route).toMatchObject(PAUSED);
    await probes(scene, gateway, 10);

    gateway.recover();
    await probes(scene, gateway, 1);
    await expect.poll(async () => gateway.calls.length).toBe(10);
  });

  test("a restart during an outage risks no job, and the jobs drain when it ends", async () => {
    const gateway = await startGateway();
    const first = await inFrontOf(gateway, {}, database.place());
    await queue(first, 50);
    await expect.poll(first.route).toMatchObject(PAUSED);
    await first.inTime(() => gateway.pings.length).toBe(1);
    const sent = gateway.calls.length;

    const scene = await first.restart();
    await scene.inTime(() => gateway.pings.length).toBeGreaterThanOrEqual(3);
    expect(gateway.calls).toHaveLength(sent);
    gateway.recover();
    await scene.inTime(scene.route).toMatchObject({ paused: null, jobs: { completed: 50 - sent } });
  });

  test("a bare 202 pauses an ordered route before the subject's next job, until a reload adds a callback", async () => {
    const flow = await startFlow();
    const scene = await inFrontOf(flow, { ordered: true }, database.place());
    await scene.api("/routes/out/pause", { reason: "Filling" });
    for (const n of [1, 2]) await scene.send("in", { entityId: "a", n });
    await scene.api("/routes/out/resume", { reason: "Filled" });
    const stuck = {
      paused: { by: "target", reason: expect.stringContaining("Add callback: true") },
      jobs: { completed: 1, queued: 1 },
    };
    await expect.poll(scene.route).toMatchObject(stuck);

    scene.clock.advance(60 * MINUTE);
    const restarted = await scene.restart();
    restarted.clock.advance(60 * MINUTE);
    expect(await restarted.route()).toMatchObject(stuck);
    expect(flow.runs).toHaveLength(1);

    const fixed = oneRoute(flow, { ordered: true, target: { callback: true } });
    writeConfiguration(scene.folder, { publicUrl: PUBLIC_URL, ...fixed });
    await restarted.api("/configuration/reload", {});
    await expect.poll(restarted.route).toMatchObject({ paused: null, jobs: { waiting: 1 } });
    expect(flow.runs).toHaveLength(2);
  });
});

test("an operator can resume an ordered route whose flow now answers when it is done", async () => {
  const flow = await startFlow();
  const scene = await inFrontOf(flow, { ordered: true });
  for (const n of [1, 2]) await scene.send("in", { entityId: "a", n });
  await expect.poll(scene.route).toMatchObject({ paused: { by: "target" }, jobs: { completed: 1, queued: 1 } });

  flow.run = runs.responding(200);
  await scene.api("/routes/out/resume", { reason: "It has a Response now" });
  await expect.poll(scene.route).toMatchObject({ paused: null, jobs: { completed: 2 } });
});

test("an outage that ended before the first probe holds the jobs for a second", async () => {
  const gateway = await startGateway();
  const scene = await inFrontOf(gateway, { concurrency: 1 });
  await queue(scene, 10);
  await expect.poll(scene.route).toMatchObject({ ...PAUSED, jobs: { "dead-lettered": 3 } });

  gateway.recover();
  scene.clock.advance(1_000);
  await expect.poll(scene.route).toMatchObject({ paused: null, jobs: { completed: 7 } });
});

test("a target whose ping never recovers gets a real job at long gaps", async () => {
  const gateway = await startGateway();
  const scene = await inFrontOf(gateway, { concurrency: 1 });
  await queue(scene, 10);
  await expect.poll(scene.route).toMatchObject({ ...PAUSED, jobs: { "dead-lettered": 3 } });

  gateway.status = 200;
  await probes(scene, gateway, 1);
  await expect.poll(scene.route).toMatchObject({ paused: null, jobs: { completed: 7 } });
});

test("an outage that a ping cannot see costs few jobs all the same", async () => {
  const sink = await startSink(() => 502);
  const scene = await inFrontOf(sink, { concurrency: 1 });
  await queue(scene, 50);
  await expect.poll(scene.route).toMatchObject(PAUSED);
  await probes(scene, sink, 30);
  expect(await inDoubt(scene)).toBeLessThanOrEqual(3 + 6);
});

test("five bad payloads in a row hold up the jobs behind them for seconds", async () => {
  const sink = await startSink(({ text }) => (JSON.parse(text).n < 5 ? 500 : 200));
  const scene = await inFrontOf(sink, { concurrency: 1 });
  await scene.api("/routes/out/pause", { reason: "Filling" });
  for (let n = 0; n < 10; n++) await scene.send("in", { n });
  await scene.api("/routes/out/resume", { reason: "Filled" });

  await scene.inTime(scene.route).toMatchObject({ paused: null, jobs: { completed: 5, "dead-lettered": 5 } });
  expect(scene.clock.elapsed()).toBeLessThan(20_000);
  expect(sink.calls).toHaveLength(10);
});

test("doubts pause a route also with refusals between them", async () => {
  const sink = await startSink(() => (sink.calls.length % 2 ? 502 : 503));
  const scene = await inFrontOf(sink, { concurrency: 1 });
  await queue(scene, 20);
  await expect.poll(scene.route).toMatchObject(PAUSED);
  expect(sink.calls).toHaveLength(5);
});

test("an idempotent route is paused too, and its jobs keep their attempts", async () => {
  const gateway = await startGateway();
  const scene = await inFrontOf(gateway, { target: { idempotent: true } });
  await queue(scene, 30);
  await expect.poll(scene.route).toMatchObject(PAUSED);
  await probes(scene, gateway, 20);

  gateway.recover();
  await probes(scene, gateway, 1);
  await scene.inTime(scene.route).toMatchObject({ paused: null, jobs: { completed: 30 } });
});

test("calls that a stop cut short do not pause the route", async () => {
  const sink = await startSink(() => {});
  const first = await inFrontOf(sink);
  await queue(first, 5);
  await expect.poll(() => sink.calls.length).toBe(5);
  const scene = await first.restart();
  expect(await scene.route()).toMatchObject({ paused: null, jobs: { "dead-lettered": 5 } });
});

test.each([
  ["/", "/onceflow-probe"],
  ["/erp/invoices?code=secret", "/erp/onceflow-probe"],
  ["/erp/invoices/@{triggerBody()?['n']}/post", "/erp/onceflow-probe"],
  ["/workflows/0a/triggers/manual/paths/invoke/orders?sig=secret", "/onceflow-probe"],
])("the ping for %s goes to %s, with nothing that could start the work", async (path, pinged) => {
  const gateway = await startGateway();
  const scene = await inFrontOf({ url: gateway.url + path }, { target: { headers: { "x-api-key": "secret" } } });
  await queue(scene, 30);
  await scene.inTime(() => gateway.pings.length).toBeGreaterThan(0);

  const [{ url, headers, text }] = gateway.pings;
  expect({ url, text }).toEqual({ url: pinged, text: "" });
  expect(Object.keys(headers).sort()).toEqual(["connection", "host", "user-agent"]);
});

test("the platform's 403 pauses the route and loses no job, while an API's own is a refusal", async () => {
  const flow = await startFlow({ admitsCaller: false, run: runs.responding(200) });
  const scene = await inFrontOf(flow);
  await queue(scene, 5);
  await expect
    .poll(scene.route)
    .toMatchObject({ paused: { reason: expect.stringContaining("403") }, jobs: { queued: 5 } });
  flow.admitsCaller = true;
  await scene.inTime(scene.route).toMatchObject({ paused: null, jobs: { completed: 5 } });

  const api = await inFrontOf(await startSink(() => flowError(403, "Forbidden")));
  await queue(api, 5);
  await expect.poll(api.route).toMatchObject({ paused: null, jobs: { "dead-lettered": 5 } });
});
