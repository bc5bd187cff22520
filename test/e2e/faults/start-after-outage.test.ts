import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { passTime, runFaultyNode } from "./harness/faulty-node.ts";
import { startScene } from "./harness/set-up.ts";

test.skipIf(!hasPostgres)("a node that starts as an outage ends gives the others time to record theirs", async () => {
  const scene = await startScene();
  const clock = new VirtualClock();
  const shared = { place: { databaseUrl: newSchemaUrl() }, clock };
  let failure;
  const caller = await runFaultyNode(scene.configuration("caller"), { ...shared, failure: () => failure });
  await scene.sendAndHang(1, [caller]);

  failure = "before";
  scene.recoverTargets();
  await passTime(clock, [caller], 20_000);
  failure = undefined;
  const newcomer = await runFaultyNode(scene.configuration("newcomer"), shared);
  await passTime(clock, [newcomer, caller], 5_000);

  expect(await caller.jobs()).toMatchObject(Array(2).fill({ state: "completed", attempts: 1 }));
});
