import { describe, expect, test } from "vitest";
import { runs, SIG, startFlow } from "../../stand-ins/cloud-flow.ts";
import { databases } from "../../support/stores.ts";
import { inFrontOf } from "./fixture.ts";

describe.each(databases)("on $name", (database) => {
  test("500 jobs wait out a flow that is off under one pause, and then each runs once", async () => {
    const flow = await startFlow({ state: "Disabled" });
    const route = { retry: { attempts: 1 }, deadline: "5s" };
    const { send, inTime, logs, ...scene } = await inFrontOf(flow, route, database.place());
    await Promise.all(Array.from({ length: 500 }, (_, n) => send("in", { n })));
    const paused = { by: "target", reason: expect.stringContaining("switched off") };
    await expect.poll(scene.route).toMatchObject({ paused, jobs: { queued: 500 } });

    const refused = flow.calls.length;
    await inTime(() => flow.calls.length).toBeGreaterThanOrEqual(refused + 3);
    flow.state = "Enabled";

    await inTime(scene.route).toMatchObject({ paused: null, jobs: { completed: 500 } });
    expect(flow.runs).toHaveLength(500);
    expect(new Set(flow.runs.map(({ body }) => body.n)).size).toBe(500);
    expect(flow.calls.length).toBeLessThan(550);
    expect(logs.filter(({ msg }) => msg === "route paused")).toHaveLength(1);
  });

  test("a throttled flow gets no job at all until its Retry-After is over", async () => {
    const flow = await startFlow({ isThrottled: true });
    const { send, job, clock, inTime, route } = await inFrontOf(flow, {}, database.place());
    const throttledAt = clock.now();
    await send("in", {});
    await expect.poll(job).toMatchObject({ state: "queued", history: [{ status: 429 }] });
    Object.assign(flow, { isThrottled: false, run: () => ({ status: 200, body: String(clock.now() - throttledAt) }) });
    await send("in", { n: 2 });

    await inTime(route).toMatchObject({ jobs: { completed: 2 } });
    expect(Number((await job(2)).history.at(-1).excerpt)).toBeGreaterThanOrEqual(30_000);
  });
});

test.each(["Suspended", "Deleted"])("a flow that is %s pauses the route", async (state) => {
  const { send, route } = await inFrontOf(await startFlow({ state }));
  await send("in", {});
  await expect.poll(route).toMatchObject({ paused: { by: "target" }, jobs: { queued: 1 } });
});

test("a wrong signature pauses the route, and names the cause", async () => {
  const flow = await startFlow();
  const { send, route, inTime } = await inFrontOf({ url: flow.url.replace(SIG, "old") }, { retry: { delay: "1s" } });
  await send("in", {});
  await inTime(route).toMatchObject({ paused: { by: "target", reason: expect.stringContaining("401") } });
});

test("however many runs refuse their work, the route is not paused", async () => {
  const { send, route } = await inFrontOf(await startFlow({ run: runs.responding(422) }));
  await Promise.all(Array.from({ length: 30 }, (_, n) => send("in", { n })));
  await expect.poll(route).toMatchObject({ paused: null, jobs: { "dead-lettered": 30 } });
});
