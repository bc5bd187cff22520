import { describe, expect, test } from "vitest";
import { isStoreUnavailable } from "../../../src/core/problem.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { databases } from "../../support/stores.ts";
import { asTimePasses, runFaultyNode } from "./harness/faulty-node.ts";
import { startScene } from "./harness/set-up.ts";

const REPROCESS = { filter: { reason: "rejected" }, reason: "Fixed", requestId: "r-1" };

/** Leaves the store as a kill does, with as many calls under way as the routes allow. */
async function crashWithEvents(count, scene, surroundings) {
  const node = await runFaultyNode(scene.configuration(), surroundings);
  await scene.sendAndHang(count, [node]);
  await node.crash();
  scene.recoverTargets();
}

/**
 * Runs a node whose write with this `number` fails. The node is started again if it cannot start, or if the failure is
 * lasting.
 */
async function superviseNode(scene, surroundings, { number, moment, lasting }) {
  let writes = 0;
  const hasFailed = () => writes >= number;
  const isStoreGone = () => hasFailed() && lasting === "for good";
  function failure() {
    if (++writes === number) return moment;
    return isStoreGone() ? "before" : undefined;
  }

  const start = (options) => runFaultyNode(scene.configuration(), { ...surroundings, ...options });
  const first = await start({ failure }).catch((error) => {
    if (!isStoreUnavailable(error)) throw error;
  });
  const nodes = [first ?? (await start())];
  const eventually = (look) =>
    asTimePasses(surroundings.clock, nodes, async () => {
      if (isStoreGone() && nodes[0] === first) {
        await nodes.pop().crash();
        nodes.push(await start());
      }
      return look(nodes[0]);
    });
  return { nodes, eventually, hasFailed };
}

/** A start recovers from a kill; an event arrives, is rejected and is reprocessed. Says whether the fault was reached. */
async function playStory(place, fault) {
  const scene = await startScene({ concurrency: 1 });
  const surroundings = { place, clock: new VirtualClock() };
  await crashWithEvents(1, scene, surroundings);
  const { nodes, eventually, hasFailed } = await superviseNode(scene, surroundings, fault);
  const liveJobs = async (node) => (await node.jobs()).filter(({ state }) => ["queued", "processing"].includes(state));
  await eventually(liveJobs).toEqual([]);

  scene.plain.answer = () => 400;
  void scene.send(1, nodes);
  await eventually(() => scene.replies.at(-1)).toMatchObject({ eventId: "e-2", status: 202 });
  await eventually(liveJobs).toEqual([]);

  scene.recoverTargets();
  await eventually((node) => node.api("/dead-letters/reprocess", REPROCESS)).toMatchObject({ status: 200 });
  await eventually(liveJobs).toEqual([]);

  await scene.expectPromisesKept(nodes[0], { kills: fault.lasting === "for good" ? 2 : 1 });
  expect(await nodes[0].jobs({ reason: "rejected" })).toEqual([]);
  await nodes[0].crash();
  return hasFailed();
}

describe.each(databases)("on $name", ({ place }) => {
  test.for([
    ["once", "before"],
    ["once", "after"],
    ["for good", "before"],
    ["for good", "after"],
  ])("each write in turn can fail %s, %s it takes effect", { timeout: 180_000 }, async ([lasting, moment], context) => {
    let number = 1;
    context.onTestFailed(() => console.error(`The write that failed was number ${number}.`));
    while (await playStory(place(), { number, moment, lasting })) number++;
    expect(number).toBeGreaterThan(8);
  });

  test("250 jobs that a kill left all end, though the store fails briefly during recovery", async () => {
    const scene = await startScene({ concurrency: 4 });
    const clock = new VirtualClock();
    const surroundings = { place: place(), clock };
    await crashWithEvents(125, scene, surroundings);

    const failures = [];
    const node = await runFaultyNode(scene.configuration(), { ...surroundings, failure: () => failures.shift() });
    failures.push("after", "before", undefined, "after", "before", "before", undefined, "after");
    await asTimePasses(clock, [node], () => node.list("/routes")).toMatchObject([
      { name: "plain", jobs: { completed: 121, "dead-lettered": 4 } },
      { name: "idempotent", jobs: { completed: 125 } },
    ]);

    await scene.expectPromisesKept(node, { kills: 1 });
    expect(failures).toEqual([]);
  });
});
