import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { CLI } from "../../support/process.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";

const PUBLIC_URL = "https://onceflow.example.com";

test("an operator pauses and resumes a route from the command line", async () => {
  const sink = await startSink();
  const service = await runService(oneRoute(sink, { budget: 50 }));
  const routes = (...args) =>
    promisify(execFile)(process.execPath, [CLI, "routes", ...args, "--url", service.url, "--token", ADMIN_TOKEN]);
  await routes("pause", "out", "--reason", "ERP upgrade");
  await service.send("in", {});
  expect((await routes()).stdout).toMatch(/out .* 0 of 50 .*paused since .*: ERP upgrade/);
  await expect(routes("pause", "nope", "--reason", "x")).rejects.toThrow("The routes are: out");
  expect(sink.calls).toEqual([]);

  await routes("resume", "out", "--reason", "Done");
  await expect.poll(() => sink.calls).toHaveLength(1);
});

describe.each(databases)("on $name", ({ place }) => {
  test("a 429 holds back the whole route", async () => {
    const clock = new VirtualClock();
    const sink = await startSink(() => ({ status: 429, headers: { "retry-after": "20" } }));
    const service = await runService(oneRoute(sink), { ...place(), clock });
    await service.send("in", {});
    await expect.poll(service.jobs).toMatchObject([{ state: "queued", attempts: 1 }]);
    sink.answer = () => 200;
    await service.send("in", { eventId: "second" });
    expect(await service.jobs()).toMatchObject([{}, { state: "queued", attempts: 0 }]);
    expect((await service.list("/routes"))[0].heldUntil).toBe(new Date(clock.now() + 20_000).toISOString());
    clock.advance(20_000);
    await expect.poll(() => service.jobs({ state: "completed" })).toHaveLength(2);
  });

  test("work beyond the budget goes on by itself the next day", async () => {
    const clock = new VirtualClock();
    const sink = await startSink();
    const service = await runService(oneRoute(sink, { budget: 3 }), { ...place(), clock });
    for (let n = 0; n < 5; n++) await service.send("in", { eventId: n });
    const waiting = { jobs: { completed: 3, queued: 2 }, paused: { by: "budget" }, budget: { used: 3 } };
    await expect.poll(() => service.list("/routes")).toMatchObject([waiting]);
    clock.advance(86_400_000);
    await expect.poll(() => service.list("/routes")).toMatchObject([{ jobs: { completed: 5 }, paused: null }]);
  });

  async function withCallback(answer = () => 202) {
    const clock = new VirtualClock();
    const sink = await startSink(answer);
    const configuration = { ...oneRoute(sink, { target: { callback: true } }), publicUrl: PUBLIC_URL };
    const service = await runService(configuration, { ...place(), clock });
    await service.send("in", {});
    await expect.poll(() => sink.calls).toHaveLength(1);
    const pathOf = (call) => sink.calls[call].headers["x-onceflow-callback-url"].replace(PUBLIC_URL, "");
    const report = async (body, path = pathOf(0)) => (await service.call("POST", path, body)).status;
    return { clock, sink, service, pathOf, report };
  }

  test("a forged, malformed or reused callback is refused and changes nothing, while a repeat succeeds", async () => {
    const { service, pathOf, report } = await withCallback();
    await expect.poll(service.jobs).toMatchObject([{ state: "waiting" }]);
    expect(await report({ status: "failed" }, `${pathOf(0)}x`)).toBe(404);
    expect(await report({ status: "fine" })).toBe(400);
    const success = { status: "Succeeded", outcome: "MARKED" };
    expect([await report(success), await report(success), await report({ status: "failed" })]).toEqual([200, 200, 409]);

    expect((await service.api("/jobs/1")).body).toMatchObject({
      result: "succeeded",
      history: [{ excerpt: "MARKED" }],
    });
    expect(JSON.stringify(service.logs)).not.toMatch(new RegExp(`MARKED|${pathOf(0).split("/").at(-1)}`));
  });

  test("a callback that comes before the call's answer stands", async () => {
    const answers = [];
    const { service, report } = await withCallback(() => new Promise((answer) => answers.push(answer)));
    expect(await report({ status: "succeeded" })).toBe(200);
    answers[0](500);
    await expect.poll(() => service.logs.at(-1).msg).toBe("outcome not confirmed as recorded");
    expect(await service.jobs()).toMatchObject([{ state: "completed", attempts: 1 }]);
  });

  test("a flow can ask for a retry, which gets a new URL; one of a job that was decided on has expired", async () => {
    const { clock, sink, service, pathOf, report } = await withCallback();
    await report({ status: "failed", retry: true });
    clock.advance(10_000);
    await expect.poll(service.jobs).toMatchObject([{ state: "waiting", attempts: 2 }]);
    clock.advance(900_000);
    await expect.poll(service.jobs).toMatchObject([{ reason: "outcome-unknown" }]);
    await service.api("/dead-letters/discard", { filter: {}, reason: "Cancelled" });
    expect([await report({ status: "succeeded" }, pathOf(1)), sink.calls.length]).toEqual([410, 2]);
  });
});

test("a target that calls back needs the service's address", async () => {
  await expect(runService(oneRoute(await startSink(), { target: { callback: true } }))).rejects.toThrow(
    "Add publicUrl",
  );
});
