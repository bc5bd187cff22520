import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { passTime, runFaultyNode } from "./harness/faulty-node.ts";
import { startScene } from "./harness/set-up.ts";

test.skipIf(!hasPostgres)("a dead node's jobs do not wait for a clock that was set back to catch up", async () => {
  const scene = await startScene({ concurrency: 1 });
  const clock = new VirtualClock();
  const shared = { place: { databaseUrl: newSchemaUrl() }, clock };
  const doomed = await runFaultyNode(scene.configuration("a"), shared);
  await scene.sendAndHang(2, [doomed]);
  const survivor = await runFaultyNode(scene.configuration("b"), shared);
  await passTime(clock, [doomed, survivor]);

  doomed.die();
  scene.recoverTargets();
  clock.jump(-3_600_000);
  await passTime(clock, [survivor], 7_500);

  await expect.poll(() => survivor.list("/dead-letters")).toMatchObject([{ reason: "outcome-unknown" }]);
  await passTime(clock, [survivor]);
  await scene.expectPromisesKept(survivor, { kills: 1 });
});
