import { describe, expect, test } from "vitest";
import { runs, startFlow } from "../../stand-ins/cloud-flow.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { databases } from "../../support/stores.ts";
import { inFrontOf } from "./fixture.ts";

const SUCCEEDED = { status: "succeeded" };
const IN_DOUBT = { state: "dead-lettered", reason: "outcome-unknown" };

describe.each(databases)("a flow that calls back, on $name", (database) => {
  async function called(route = {}, fields = {}) {
    const flow = await startFlow(fields);
    const scene = await inFrontOf(flow, { ...route, target: { callback: true } }, database.place());
    await scene.send("in", {});
    await expect.poll(async () => (await scene.job()).state).toMatch(/waiting|dead-lettered/);
    return { ...scene, flow };
  }

  test("completes the job when it reports success, and may say so twice", async () => {
    const { flow, job, callBack, logs } = await called();
    const [run] = flow.runs;
    const replies = [await callBack(run, SUCCEEDED), await callBack(run, SUCCEEDED)];

    expect(replies).toMatchObject([{ status: 200 }, { status: 200 }]);
    expect(await job()).toMatchObject({ state: "completed", result: "succeeded", runId: run.id });
    const token = run.headers["x-onceflow-callback-url"].split("/").at(-1);
    expect(JSON.stringify([logs, await job()])).not.toContain(token);
  });

  test("is run again, under a new URL, only if its failure asks for that", async () => {
    const { flow, job, callBack, inTime } = await called({ retry: { delay: "1s" } });
    await callBack(flow.runs[0], { status: "failed", retry: true });
    await inTime(job).toMatchObject({ state: "waiting", attempts: 2 });
    await callBack(flow.runs[1], { status: "failed" });

    expect(await job()).toMatchObject({ state: "dead-lettered", reason: "rejected" });
    expect(new Set(flow.runs.map((run) => run.headers["x-onceflow-callback-url"])).size).toBe(2);
  });

  test("holds its share of the concurrency until then", async () => {
    const { flow, send, job, callBack } = await called({ concurrency: 1 });
    await send("in", { eventId: "second" });
    expect(await job(2)).toMatchObject({ state: "queued" });
    await callBack(flow.runs[0], SUCCEEDED);
    await expect.poll(() => flow.runs).toHaveLength(2);
  });

  test("leaves the job in doubt if it is silent until the deadline, and can still settle it", async () => {
    const { flow, job, callBack, inTime } = await called({ deadline: "5s" });
    await inTime(job).toMatchObject(IN_DOUBT);
    await callBack(flow.runs[0], SUCCEEDED);

    expect(await job()).toMatchObject({ state: "completed", result: "succeeded" });
    expect(flow.runs).toHaveLength(1);
  });

  test.each([
    ["failed", 0],
    ["succeeded", 1],
  ])("counts as dead-lettered once if it reports too late that it %s", async (status, completed) => {
    const { flow, job, api, call, callBack, inTime } = await called({ deadline: "5s" });
    await inTime(job).toMatchObject(IN_DOUBT);
    await callBack(flow.runs[0], { status });

    await inTime(async () => (await api("/activity")).body.routes).toMatchObject([{ deadLettered: 1, completed }]);
    const { text } = await call("GET", "/metrics", undefined, { authorization: `Bearer ${ADMIN_TOKEN}` });
    expect(text.match(/^onceflow_jobs_dead_lettered_total.* [1-9]$/gm)).toEqual([
      expect.stringMatching(/unknown.* 1$/),
    ]);
  });

  test("is not run again after a 504, and its late callback settles the job", async () => {
    const { flow, job, callBack, inTime } = await called({ deadline: "5s" }, { run: runs.tooSlow });
    await inTime(job).toMatchObject(IN_DOUBT);
    await callBack(flow.runs[0], SUCCEEDED);

    expect(await job()).toMatchObject({ state: "completed", result: "succeeded" });
    expect(flow.runs).toHaveLength(1);
  });
});
