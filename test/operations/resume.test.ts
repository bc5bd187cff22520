import { describe, expect, test } from "vitest";
import { databases } from "../support/stores.ts";
import { runningAlertFixture } from "./alerts/fixture.ts";

const SWITCHED_OFF = { status: 400, body: '{"error":{"code":"WorkflowTriggerIsNotEnabled"}}' };

describe.each(databases)("on $name", (database) => {
  async function aPausedRoute(answer, route) {
    const fixture = await runningAlertFixture({ route: { concurrency: 1, ...route }, place: database.place() });
    fixture.flow.answer = () => answer;
    for (const entityId of [1, 1, 1]) await fixture.service.send("crm", { entityId });
    await expect.poll(fixture.concerns).toMatchObject([{ kind: "paused" }]);
    await expect.poll(() => fixture.service.jobs({ state: "processing" })).toEqual([]);
    return fixture;
  }

  test.each([
    ["whose budget is spent", 200, { budget: 1 }, /stays paused, as the day's budget is used up/],
    ["whose flow is still off", SWITCHED_OFF, {}, /stays paused because its target is down.*switched off/],
    [
      "that would lose its order again",
      202,
      { ordered: true },
      /stays paused until its configuration is fixed.*callback/,
    ],
  ])("resuming a route %s says that it stays paused, and why", async (_which, answer, route, why) => {
    const { order } = await aPausedRoute(answer, route);
    expect((await order("resume")).body).toMatchObject({
      paused: expect.any(Object),
      caution: expect.stringMatching(why),
    });
  });

  test("resuming a route whose flow is on again has no caution", async () => {
    const { order, flow } = await aPausedRoute(SWITCHED_OFF);
    flow.answer = () => 200;
    expect((await order("resume")).body).toMatchObject({ paused: null, caution: null });
  });
});
