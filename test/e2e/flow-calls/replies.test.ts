import { expect, test } from "vitest";
import { runs, SIG, startFlow } from "../../stand-ins/cloud-flow.ts";
import { inFrontOf } from "./fixture.ts";

const completed = (result) => ({ state: "completed", result });
const dead = (reason) => ({ state: "dead-lettered", reason });

test.each([
  ["has no Response action", {}, completed("accepted"), 1],
  ["reaches its Response action", { run: runs.responding(200) }, completed("succeeded"), 1],
  ["refuses in its Response action", { run: runs.responding(422) }, dead("rejected"), 1],
  ["does not respond in time", { run: runs.tooSlow }, dead("outcome-unknown"), 1],
  ["fails before its Response action", { run: runs.failingBeforeResponse }, dead("outcome-unknown"), 1],
  ["has a trigger condition that is false", { condition: () => false }, completed("accepted"), 0],
  ["forbids the work in its Response action", { run: runs.responding(403) }, dead("rejected"), 1],
  ["wants another schema", { requiredFields: ["total"] }, dead("rejected"), 0],
])("a flow that %s is called once", async (_, fields, ending, runCount) => {
  const flow = await startFlow(fields);
  const { send, job, logs } = await inFrontOf(flow);
  await send("in", {});

  await expect.poll(job).toMatchObject({ ...ending, attempts: 1 });
  expect(flow.calls).toHaveLength(1);
  expect(flow.runs).toHaveLength(runCount);
  expect((await job()).runId).toBe(flow.runs[0]?.id ?? null);
  expect(JSON.stringify([logs, await job()])).not.toContain(SIG);
});

test("a call to a flow that does not exist is rejected, with the platform's words", async () => {
  const flow = await startFlow();
  const { send, job } = await inFrontOf({ url: flow.url.replace("0a0a", "ffff") });
  await send("in", {});
  const history = [{ status: 404, excerpt: expect.stringContaining("WorkflowNotFound") }];
  await expect.poll(job).toMatchObject({ ...dead("rejected"), history });
});

test("a sender's Authorization header does not reach the flow, which would refuse it", async () => {
  const flow = await startFlow();
  const { send, job } = await inFrontOf(flow);
  await send("in", {}, { authorization: "Bearer of-the-sender" });
  await expect.poll(job).toMatchObject(completed("accepted"));
});
