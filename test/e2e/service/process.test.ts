import { once } from "node:events";
import { expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { spawnService } from "../../support/process.ts";
import { oneRoute } from "../../support/service.ts";

/** Sends a burst, kills the service in the middle of it, and starts it again on the same data. */
async function killInMidBurst(target) {
  const sink = await startSink(() => new Promise((resolve) => setTimeout(resolve, 5, 200)));
  const configuration = oneRoute(sink, { concurrency: 10, retry: { delay: "1ms" }, target });
  const first = await spawnService(configuration);
  const acknowledged = [];
  let sent = 0;
  async function sender() {
    while (true) {
      const eventId = `e-${sent++}`;
      const reply = await first.send("in", { eventId }).catch(() => undefined);
      if (!reply) return;
      if (reply.status === 202 && acknowledged.push(eventId) === 400) await first.kill();
    }
  }
  await Promise.all(Array.from({ length: 16 }, sender));

  const second = await spawnService(configuration, { folder: first.folder });
  await Promise.all(acknowledged.slice(-50).map((eventId) => second.send("in", { eventId })));
  await second.idle();
  return { acknowledged, calls: sink.calls, arrived: sink.calls.map((call) => JSON.parse(call.text).eventId), second };
}

test("after a kill, every acknowledged event is delivered or shown as unknown, and none is sent twice", async () => {
  const { acknowledged, arrived, second } = await killInMidBurst({ idempotent: false });
  const unknown = (await second.jobs({ reason: "outcome-unknown" })).map((job) => job.eventId);
  expect(acknowledged.filter((id) => !arrived.includes(id) && !unknown.includes(id))).toEqual([]);
  expect(new Set(arrived).size).toBe(arrived.length);
  expect(unknown.length).toBeGreaterThan(0);
  expect(unknown.length).toBeLessThanOrEqual(10);
});

test("after a kill, an idempotent target gets everything, and a repeat carries the same key", async () => {
  const { acknowledged, arrived, calls, second } = await killInMidBurst({ idempotent: true });
  expect(acknowledged.filter((id) => !arrived.includes(id))).toEqual([]);
  expect(new Set(calls.map((call) => call.headers["idempotency-key"])).size).toBe(new Set(arrived).size);
  const repeated = (await second.jobs()).find((job) => job.attempts === 2);
  expect((await second.api(`/jobs/${repeated.id}`)).body.history).toMatchObject([
    { outcome: "unknown" },
    { outcome: "done" },
  ]);
});

test("SIGTERM lets the calls under way finish, starts no more, and leaves nothing in doubt", async () => {
  const replies = [];
  const sink = await startSink(() => new Promise((resolve) => replies.push(resolve)));
  const first = await spawnService(oneRoute(sink, { concurrency: 2 }));
  for (const eventId of [1, 2, 3]) await first.send("in", { eventId });
  await expect.poll(() => replies).toHaveLength(2);
  const exited = first.kill("SIGTERM");
  await expect.poll(() => first.output.logs.at(-1).msg).toBe("stopping");
  for (const reply of replies) reply(200);
  expect([await exited, sink.calls.length]).toEqual([0, 2]);

  sink.answer = () => 200;
  const second = await spawnService(oneRoute(sink), { folder: first.folder });
  await expect.poll(second.jobs).toMatchObject(Array(3).fill({ state: "completed", attempts: 1 }));
});

test("a stop does not wait for senders who keep their connections busy", async () => {
  const service = await spawnService(oneRoute(await startSink()), { args: ["--grace", "1h"] });
  let exited;
  async function sender() {
    while (await service.send("in", {}).catch(() => undefined)) exited ??= service.kill("SIGTERM");
  }
  await Promise.all(Array.from({ length: 8 }, sender));
  expect(await exited).toBe(0);
});

test("a call that outlasts the grace period is recorded as unknown before the process ends", async () => {
  const sink = await startSink(() => undefined);
  const service = await spawnService(oneRoute(sink), { args: ["--grace", "50ms"] });
  await service.send("in", {});
  await expect.poll(() => sink.calls).toHaveLength(1);
  expect(await service.kill("SIGTERM")).toBe(0);
  expect(service.output.logs.slice(-2)).toMatchObject([{ reason: "outcome-unknown" }, { msg: "stopped" }]);
});

test("a second process on the data folder is refused, and the first carries on", async () => {
  const configuration = oneRoute(await startSink());
  const first = await spawnService(configuration);
  await expect(spawnService(configuration, { folder: first.folder })).rejects.toThrow(/Another process is using/);
  expect((await first.send("in", {})).status).toBe(202);
});

test("a log that nobody reads holds up neither the work nor the stop", async () => {
  const sink = await startSink();
  const service = await spawnService(oneRoute(sink, {}, { splitOn: "@triggerBody()" }));
  service.child.stdout.pause();
  await service.send("in", Array(2_000).fill({}));
  await service.idle();
  service.child.kill("SIGTERM");
  expect(await once(service.child, "exit")).toEqual([0, null]);
  service.child.stdout.resume();
});
