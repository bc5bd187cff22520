import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { databases } from "../../support/stores.ts";
import { asTimePasses, passTime, runFaultyNode } from "./harness/faulty-node.ts";
import { startScene } from "./harness/set-up.ts";

describe.each(databases)("on $name", ({ place }) => {
  async function start(settings) {
    const scene = await startScene(settings);
    const clock = new VirtualClock();
    return { scene, clock, node: await runFaultyNode(scene.configuration(), { place: place(), clock }) };
  }

  /** Answers the first call for an event badly, and every other call well. */
  function once(eventId, badAnswer) {
    let calls = 0;
    return (call) => (call.eventId === eventId && ++calls === 1 ? badAnswer : 200);
  }

  test("a target that hangs holds up no other route", async () => {
    const { scene, node } = await start();
    scene.plain.answer = () => "hang";
    await scene.send(50, [node]);
    await scene.expectPromisesKept(node);
    expect([scene.plain.calls.length, scene.idempotent.calls.length]).toEqual([4, 50]);

    scene.recoverTargets();
    await scene.expectPromisesKept(node);
  });

  test.each(["hang", "reset"])("a call that meets a %s is in doubt alone, and holds up no other", async (fault) => {
    const { scene, clock, node } = await start({ timeout: "3s" });
    scene.plain.answer = once("e-1", fault);
    scene.idempotent.answer = once("e-1", fault);
    await scene.send(20, [node]);
    await expect.poll(() => node.jobs({ state: "completed" })).toHaveLength(38);

    await asTimePasses(clock, [node], () => node.jobs({ eventId: "e-1" })).toMatchObject([
      { route: "plain", reason: "outcome-unknown" },
      { route: "idempotent", state: "completed" },
    ]);
    await scene.expectPromisesKept(node, { unanswered: 1 });
  });

  test("a target that takes several leases to answer is waited for", async () => {
    const { scene, clock, node } = await start();
    await scene.sendAndHang(10, [node]);
    await passTime(clock, [node], 20_000);
    scene.recoverTargets();

    await scene.expectPromisesKept(node);
    expect(scene.calls()).toHaveLength(20);
  });
});
