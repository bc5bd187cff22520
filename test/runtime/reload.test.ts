import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Alerts } from "../../src/operations/alerts/alerts.ts";
import { runScene } from "../e2e/flow-calls/fixture.ts";
import { startSink } from "../stand-ins/sink.ts";
import { temporaryFolder } from "../support/folder.ts";
import { spawnService } from "../support/process.ts";
import { oneRoute, runService, writeConfiguration } from "../support/service.ts";
import { databases } from "../support/stores.ts";

function reload(service, configuration) {
  writeConfiguration(service.folder, configuration);
  return service.api("/configuration/reload", {});
}

function replaced({ sources, routes }) {
  return { sources, routes: { other: { ...routes.out, new: true } } };
}

/** A target that holds each call until the test lets it answer. */
async function startSlowSink() {
  let release;
  const released = new Promise((resolve) => {
    release = () => resolve(200);
  });
  return Object.assign(await startSink(() => released), { release });
}

describe.each(databases)("on $name", (database) => {
  test("reloads under load drop no request, and repeat no call", async () => {
    const sinks = [await startSink(), await startSink()];
    const service = await runService(oneRoute(sinks[0]), database.place());
    let sent = 0;
    let isSending = true;
    const senders = Array.from({ length: 4 }, async () => {
      while (isSending) expect(await service.send("in", String(sent++))).toMatchObject({ status: 202 });
    });
    for (const sink of [sinks[1], sinks[0], sinks[1]]) {
      const before = sink.calls.length;
      expect(await reload(service, oneRoute(sink))).toMatchObject({ status: 200, body: { needRestart: [] } });
      await expect.poll(() => sink.calls.length).toBeGreaterThan(before + 10);
    }
    isSending = false;
    await Promise.all(senders);
    await service.idle();

    const delivered = sinks.flatMap(({ calls }) => calls.map(({ text }) => Number(text))).sort((a, b) => a - b);
    expect(delivered).toEqual(Array.from({ length: sent }, (_, n) => n));
    expect((await service.list("/routes"))[0].jobs).toEqual({ completed: sent });
    expect((await service.list("/audit")).filter(({ action }) => action === "reload")).toHaveLength(3);
  });

  test("a call under way finishes, and counts against the new route's concurrency", async () => {
    const [slow, next] = [await startSlowSink(), await startSink()];
    const service = await runScene(oneRoute(slow, { concurrency: 1 }), database.place());
    await service.send("in", "1");
    await expect.poll(() => slow.calls).toHaveLength(1);
    await reload(service, oneRoute(next, { concurrency: 1 }));
    await service.send("in", "2");
    expect((await service.route()).jobs).toEqual({ processing: 1, queued: 1 });

    slow.release();
    await expect.poll(service.route).toMatchObject({ jobs: { completed: 2 } });
    expect(next.calls).toMatchObject([{ text: "2" }]);
  });

  test("a configuration that fails, early or late, leaves the old one in force and its jobs alone", async () => {
    const sink = await startSink();
    const configuration = oneRoute(sink, { delay: "1s" });
    const service = await runScene(configuration, database.place());
    await service.send("in", {});
    const refusal = (detail) => ({ status: 422, body: { detail: expect.stringContaining(detail) } });

    expect(await reload(service, oneRoute(sink, { concurency: 1 }))).toMatchObject(
      refusal('Did you mean "concurrency"'),
    );
    writeFileSync(join(service.folder, "empty.mjs"), "export default 1;");
    const unloadable = { other: { source: "in", target: { type: "handler", path: "empty.mjs" } } };
    expect(await reload(service, { ...configuration, routes: unloadable })).toMatchObject(refusal("has no function"));
    const lastStep = vi.spyOn(Alerts.prototype, "start").mockRejectedValueOnce(new Error("The store went away."));
    onTestFinished(() => lastStep.mockRestore());
    expect(await reload(service, replaced(configuration))).toMatchObject({ status: 503 });

    await service.send("in", { eventId: "later" });
    await service.inTime(() => service.list("/routes")).toMatchObject([{ name: "out", jobs: { completed: 2 } }]);
    expect(service.logs.filter(({ msg }) => msg === "configuration not reloaded")).toHaveLength(3);
    expect(await reload(service, configuration)).toMatchObject({ status: 200 });
  });

  test("a stop soon after a reload gives the old calls its own grace period, and records them", async () => {
    const slow = await startSlowSink();
    const service = await runScene(oneRoute(slow, { timeout: "10m" }), database.place());
    await service.send("in", {});
    await expect.poll(() => slow.calls).toHaveLength(1);
    await reload(service, oneRoute(slow));

    const [attempt] = (await (await service.restart()).job()).history;
    expect(attempt).toMatchObject({ outcome: "unknown", detail: expect.stringContaining("Onceflow was stopping") });
    expect(service.logs.filter(({ level }) => level === "error")).toEqual([]);
  });
});

test("a removed route finishes its call, and its other jobs become dead letters, even one that came late", async () => {
  const slow = await startSlowSink();
  const configuration = oneRoute(slow, { concurrency: 1 });
  const service = await runScene(configuration);
  for (const eventId of ["a", "b"]) await service.send("in", { eventId });
  const late = request(`${service.url}/hooks/in`, { method: "POST", headers: { expect: "100-continue" } });
  await once(late, "continue");
  expect(await reload(service, replaced(configuration))).toMatchObject({ status: 200 });
  slow.release();
  const removed = { route: "out", reason: "route-removed" };
  await expect.poll(service.jobs).toMatchObject([{ state: "completed" }, removed]);

  const [response] = await once(late.end("{}"), "response");
  expect(response.resume().statusCode).toBe(202);
  service.clock.advance(150_000);
  await expect.poll(service.jobs).toMatchObject([{ state: "completed" }, removed, removed]);
});

test("a reload names the sections that need a restart", async () => {
  const sink = await startSink();
  const service = await runScene(oneRoute(sink));
  const changed = { ...oneRoute(sink), tracing: { url: sink.url }, signIn: { lifetime: "1h" } };
  expect((await reload(service, changed)).body).toEqual({ needRestart: ["signIn", "tracing"] });
});

test("SIGHUP reloads, with a secret's file read anew, and a broken file does not end the process", async () => {
  const folder = temporaryFolder();
  const setSecret = (secret) => writeFileSync(join(folder, "secret"), secret);
  setSecret("the-old-secret-of-the-sender");
  const configuration = oneRoute(await startSink(), {}, { auth: { type: "token", secrets: ["${file:secret}"] } });
  const { child, output, send } = await spawnService(configuration, { folder });
  const hangUp = (msg) => {
    child.kill("SIGHUP");
    return expect.poll(() => output.logs).toContainEqual(expect.objectContaining({ msg }));
  };
  const statusWith = async (secret) => (await send("in", {}, { authorization: `Bearer ${secret}` })).status;

  setSecret("the-new-secret-of-the-sender");
  await hangUp("configuration reloaded");
  writeConfiguration(folder, "sources: [");
  await hangUp("configuration not reloaded");
  expect(await statusWith("the-old-secret-of-the-sender")).toBe(401);
  expect(await statusWith("the-new-secret-of-the-sender")).toBe(202);
});
