import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { runs, startFlow } from "../../stand-ins/cloud-flow.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { inFrontOf } from "./fixture.ts";

async function behindEntra({ auth, ...fields } = {}) {
  const clock = new VirtualClock();
  const entra = await startEntra(clock);
  const flow = await startFlow({ entra, ...fields });
  const route = { retry: { delay: "1s" }, deadline: "3h", target: { auth: { ...entra.auth, ...auth } } };
  const service = await inFrontOf(flow, route, { clock });
  let sent = 0;
  const sendMany = (count) => Promise.all(Array.from({ length: count }, () => service.send("in", { eventId: ++sent })));
  return { ...service, entra, flow, sendMany };
}

test("one token serves every call until it expires, and no call is refused", async () => {
  const { entra, flow, clock, route, sendMany } = await behindEntra();
  await sendMany(30);
  await expect.poll(route).toMatchObject({ jobs: { completed: 30 } });
  clock.advance(3_600_000);
  await sendMany(30);
  await expect.poll(route).toMatchObject({ jobs: { completed: 60 } });

  expect(entra.server.calls).toHaveLength(2);
  expect(flow.calls).toHaveLength(60);
});

test("a run that outlasts the token is polled with a new one", async () => {
  const { entra, flow, clock, job, send, inTime } = await behindEntra({ run: runs.asynchronous });
  await send("in", {});
  await expect.poll(job).toMatchObject({ state: "waiting" });
  flow.runs[0].response = { status: 200 };
  clock.advance(3_600_000);

  await inTime(job).toMatchObject({ state: "completed", result: "succeeded" });
  expect(entra.issued.size).toBe(2);
});

test("an audience without its final slash gets a lasting 401, which pauses the route", async () => {
  const { route, sendMany, inTime } = await behindEntra({ auth: { audience: "https://service.flow.microsoft.com" } });
  await sendMany(5);
  const paused = { by: "target", reason: expect.stringContaining("401") };
  await inTime(route).toMatchObject({ paused, jobs: { queued: 5 } });
});

test("a secret that is refused pauses the route under its code, until it is accepted again", async () => {
  const { entra, flow, route, sendMany, inTime, logs, job } = await behindEntra();
  entra.secret = "another";
  await sendMany(5);
  await inTime(route).toMatchObject({ paused: { by: "target", reason: expect.stringContaining("AADSTS7000215") } });
  expect(JSON.stringify([logs, await route(), await job()])).not.toContain("s3cret");

  entra.secret = entra.auth.secret;
  await inTime(route).toMatchObject({ paused: null, jobs: { completed: 5 } });
  expect(flow.calls).toHaveLength(5);
});
