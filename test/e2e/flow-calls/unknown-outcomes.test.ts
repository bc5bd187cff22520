import { describe, expect, test } from "vitest";
import { runs, startFlow } from "../../stand-ins/cloud-flow.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { databases } from "../../support/stores.ts";
import { inFrontOf } from "./fixture.ts";

const MINUTE = 60_000;
const IN_DOUBT = { state: "dead-lettered", reason: "outcome-unknown" };

test.each([500, 502, 504, 520, 524])("a target that posted and answered %i is called once", async (status) => {
  const sink = await startSink(() => status);
  const { send, job } = await inFrontOf(sink);
  await send("in", {});
  await expect.poll(job).toMatchObject({ ...IN_DOUBT, attempts: 1 });
});

test.each([408, 423, 425, 429, 503])("a run that answered %i is not started again", async (status) => {
  const flow = await startFlow({ run: runs.responding(status) });
  const { send, job } = await inFrontOf(flow);
  await send("in", {});
  await expect.poll(job).toMatchObject({ ...IN_DOUBT, attempts: 1 });
});

test.each(["GET", "PUT", "DELETE"])("a %s in doubt is repeated only if it is declared idempotent", async (method) => {
  const sink = await startSink(() => 504);
  const plain = await inFrontOf(sink, { target: { method } });
  await plain.send("in", {});
  await expect.poll(plain.job).toMatchObject({ ...IN_DOUBT, attempts: 1 });

  const declared = await inFrontOf(sink, { target: { method, idempotent: true } });
  await declared.send("in", {});
  await expect.poll(declared.job).toMatchObject({ state: "queued", attempts: 1 });
});

test("a flow that takes its full 120 seconds is waited for", async () => {
  const answers = [];
  const sink = await startSink(() => new Promise((answer) => answers.push(answer)));
  const { send, job, clock } = await inFrontOf(sink);
  await send("in", {});
  await expect.poll(() => sink.calls.length).toBe(1);
  clock.advance(121_000);
  answers[0](200);
  await expect.poll(job).toMatchObject({ state: "completed", attempts: 1 });
});

describe.each(databases)("a lookup on $name", (database) => {
  /** Makes a job that its flow accepts, and then says nothing about until the deadline. */
  async function overdue(status, settings = {}) {
    const [flow, lookup] = [await startFlow(), await startSink(() => status)];
    const route = { target: { callback: true }, lookup: { url: lookup.url, ...settings } };
    const scene = await inFrontOf(flow, route, database.place());
    await scene.send("in", {});
    await expect.poll(scene.job).toMatchObject({ state: "waiting" });
    scene.clock.advance(15 * MINUTE);
    return { ...scene, flow };
  }

  test("is asked when a callback is overdue, and its yes completes the job", async () => {
    const { job, inTime, flow } = await overdue(200);
    await inTime(job).toMatchObject({ state: "completed" });
    expect(flow.runs).toHaveLength(1);
  });

  test("leaves its no to a person, and a late callback still settles the job", async () => {
    const { job, inTime, flow, callBack } = await overdue(404);
    await inTime(job).toMatchObject({ ...IN_DOUBT, detail: expect.stringContaining("set the lookup's after") });
    await callBack(flow.runs[0], { status: "succeeded" });
    expect(await job()).toMatchObject({ state: "completed" });
    expect(flow.runs).toHaveLength(1);
  });

  test("repeats the work on a no if after is written, although the deadline has passed", async () => {
    const { job, inTime, flow } = await overdue(404, { after: "2s" });
    await inTime(job).toMatchObject({ state: "waiting", attempts: 2 });
    expect(flow.runs).toHaveLength(2);
  });
});

test.each([
  [200, { state: "completed" }],
  [404, IN_DOUBT],
])("an early no is not trusted, and a %i two minutes later decides", async (status, ending) => {
  const [sink, lookup] = [await startSink(() => 502), await startSink(() => 404)];
  const { send, job, inTime, clock } = await inFrontOf(sink, { lookup: { url: lookup.url } });
  await send("in", {});
  await inTime(job).toMatchObject({ state: "waiting", detail: expect.stringContaining("lookup") });

  lookup.answer = () => status;
  clock.advance(2 * MINUTE);
  await expect.poll(job).toMatchObject(ending);
  expect([sink.calls.length, lookup.calls.length]).toEqual([1, 2]);
});

test.each([
  [
    "a poll gets lost",
    ({ method }) => (method === "GET" ? 404 : { status: 202, headers: { location: "/runs/1" } }),
    {},
  ],
  ["a 202 cannot be polled", () => ({ status: 202, headers: { location: "ftp://nowhere" } }), {}],
  [
    "an idempotent target's last attempt is in doubt",
    () => 502,
    { retry: { attempts: 1 }, target: { idempotent: true } },
  ],
])("the lookup is asked when %s", async (_, answer, route) => {
  const [sink, lookup] = [await startSink(answer), await startSink(() => 200)];
  const { send, job, inTime } = await inFrontOf(sink, { ...route, lookup: { url: lookup.url } });
  await send("in", {});
  await inTime(job).toMatchObject({ state: "completed", attempts: 1 });
  expect(lookup.calls).toHaveLength(1);
});
