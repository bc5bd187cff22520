import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { databases } from "../../support/stores.ts";
import { passTime, runFaultyNode } from "./harness/faulty-node.ts";
import { startScene } from "./harness/set-up.ts";

const DAY_MS = 24 * 3_600_000;

describe.each([
  ["forward", DAY_MS],
  ["back", -DAY_MS],
])("when the clock jumps %s by a day", (_, jumpMs) => {
  test.each(databases)("calls under way on $name are neither cut short nor taken for lost", async ({ place }) => {
    const scene = await startScene();
    const clock = new VirtualClock();
    const node = await runFaultyNode(scene.configuration(), { place: place(), clock });
    await scene.sendAndHang(10, [node]);

    clock.jump(jumpMs);
    await scene.send(20, [node]);
    await passTime(clock, [node], 6_000);
    scene.recoverTargets();

    await scene.expectPromisesKept(node);
  });

  test.each(databases)("a route with a rate on $name does not stall, and gains one call at most", async ({ place }) => {
    const scene = await startScene({ concurrency: 10, rate: { limit: 1, per: "1s" } });
    const clock = new VirtualClock();
    const node = await runFaultyNode(scene.configuration(), { place: place(), clock });
    await scene.send(6, [node]);

    clock.jump(jumpMs);
    await passTime(clock, [node], 1_500);
    const started = (await node.jobs({ route: "plain" })).filter((job) => job.attempts > 0);
    expect(started.length).toBeLessThanOrEqual(3);
    await passTime(clock, [node], 6_000);

    await scene.expectPromisesKept(node);
  });

  test.skipIf(!hasPostgres)("under two nodes, no call reaches a plain target twice", async () => {
    const scene = await startScene();
    const clock = new VirtualClock();
    const shared = { place: { databaseUrl: newSchemaUrl() }, clock };
    const a = await runFaultyNode(scene.configuration("a"), shared);
    await scene.sendAndHang(1, [a]);
    const b = await runFaultyNode(scene.configuration("b"), shared);

    clock.jump(jumpMs);
    scene.answer(() => 200);
    await scene.send(10, [b]);
    scene.recoverTargets();
    await passTime(clock, [a, b], 1_000);

    // To the other node, a jump past the end of a lease looks like its holder's death.
    await scene.expectPromisesKept(b, { kills: jumpMs > 0 ? 1 : 0 });
  });
});
