import { expect, onTestFinished, test } from "vitest";
import { runService } from "../../support/service.ts";
import { startScene } from "./harness/set-up.ts";

/** Calls `onRequest(thread)` as each request goes to SQLite's thread. If it returns "lose", the request never arrives. */
function watchThreads() {
  const watch = { onRequest: () => {} };
  const intercept = (thread) => {
    const post = thread.postMessage.bind(thread);
    thread.postMessage = (...request) => watch.onRequest(thread) === "lose" || post(...request);
  };
  process.on("worker", intercept);
  onTestFinished(() => void process.off("worker", intercept));
  return watch;
}

test("when the store's thread dies in mid-stream, another takes over and nothing is in doubt", async () => {
  const threads = watchThreads();
  const scene = await startScene();
  const node = await runService(scene.configuration());
  let requests = 0;
  // A moment later, the commit is under way or just done.
  threads.onRequest = (thread) => ++requests % 9 === 0 && setImmediate(() => thread.terminate());
  await scene.send(150, [node]);
  threads.onRequest = () => {};

  await scene.expectPromisesKept(node);
  expect(requests).toBeGreaterThanOrEqual(18);
});

test("a reprocess is all or nothing, at whichever of its statements the thread dies", async () => {
  const threads = watchThreads();
  const scene = await startScene();
  const node = await runService(scene.configuration());
  scene.answer(() => 400);
  await scene.send(3, [node]);
  await node.idle();
  scene.answer(() => 200);

  const seen = new Set();
  for (let fatal = 1; ; fatal++) {
    let statements = 0;
    threads.onRequest = (thread) => ++statements === fatal && thread.terminate() && "lose";
    const { status } = await node.api("/dead-letters/reprocess", { filter: {}, reason: "Fixed", requestId: "r-1" });
    threads.onRequest = () => {};
    await node.idle();
    const [jobs, dead, audit] = [await node.jobs(), await node.list("/dead-letters"), await node.list("/audit")];
    const decisions = audit.filter((entry) => entry.repeatOf === null);
    seen.add(`${jobs.length} jobs, ${dead.length} dead, ${decisions.length} decided`);
    if (status === 200) break;
    expect(status).toBe(503);
  }

  expect([...seen]).toEqual(["6 jobs, 6 dead, 0 decided", "12 jobs, 0 dead, 1 decided"]);
  await scene.expectPromisesKept(node);
});
