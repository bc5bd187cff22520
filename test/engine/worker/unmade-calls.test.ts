import { describe, expect, onTestFinished, test } from "vitest";
import { Callbacks } from "../../../src/engine/worker/callbacks.ts";
import { PullService } from "../../../src/engine/worker/pull.ts";
import { Worker } from "../../../src/engine/worker/worker.ts";
import { storeUnavailable } from "../../../src/store/problems.ts";
import { allJobs, anEvent, databases, openTestStore } from "../../support/stores.ts";

const quiet = { info() {}, warn() {}, error() {} };

describe.each(databases)("a route with callbacks and one attempt, on $name", ({ place }) => {
  async function start(limits) {
    const { store, queue, clock } = await openTestStore(place());
    const called = [];
    const deliver = async ({ lease }) => {
      called.push(lease.jobId);
      return { kind: "pending", detail: "It is to call back.", wait: { for: "callback" } };
    };
    const target = { idempotent: false, callsBack: true, deliver, close: async () => {} };
    const retry = { attempts: 1, delayMs: 10, maxDelayMs: 10 };
    const routes = [{ name: "erp", target, retry, timeoutMs: 1_000, deadlineMs: 60_000, ...limits }];
    const shared = { queue, routes, log: quiet, random: () => 0 };
    const callbacks = new Callbacks({ ...shared, publicUrl: "https://onceflow.test" });
    const worker = new Worker({ ...shared, pauses: store.control.pauses, callbacks, clock, hasPeers: false });
    worker.start();
    onTestFinished(() => worker.stop(0));
    return { store, queue, clock, called };
  }

  test("calls every one of 4,000 jobs that start at once", async () => {
    const { store, queue, called } = await start({ concurrency: 4_000 });
    await queue.accept(Array.from({ length: 4_000 }, () => anEvent()));

    await expect.poll(() => store.control.routes.counts()).toEqual([{ route: "erp", state: "waiting", count: 4_000 }]);
    expect(new Set(called).size).toBe(4_000);
  });

  test("spends neither the attempt nor the budget on a call that it could not make", async () => {
    const { store, queue, clock, called } = await start({ concurrency: 1, budget: 2 });
    queue.issueToken = async () => {
      delete queue.issueToken;
      throw storeUnavailable("it is busy");
    };
    await queue.accept([anEvent()]);
    await expect.poll(() => allJobs(store)).toMatchObject([{ state: "queued", attempts: 0 }]);
    expect(called).toEqual([]);

    clock.advance(1_000);
    await expect.poll(() => allJobs(store)).toMatchObject([{ state: "waiting", attempts: 1 }]);
    expect(await store.control.pauses.list()).toMatchObject([{ callsToday: 1, paused: null }]);
  });
});

test.each(databases)(
  "a node that stalls past a lock gives its consumer nothing, and the job again, on $name",
  async ({ place }) => {
    const { store, queue, clock } = await openTestStore(place());
    const retry = { attempts: 1, delayMs: 10, maxDelayMs: 10 };
    const target = { idempotent: false, lockMs: 4_000, linkMs: 4_000 };
    const routes = [{ name: "erp", target, retry, concurrency: 1, timeoutMs: 1_000, deadlineMs: 60_000 }];
    const shared = { routes, clock, log: quiet, random: () => 0 };
    const pull = new PullService({ ...shared, store, worker: new Worker({ ...shared, queue }) });
    await queue.accept([anEvent()]);
    queue.lock = (...request) => {
      delete queue.lock;
      return queue.lock(...request).finally(() => clock.advance(4_000));
    };

    expect(await pull.receive("erp", 1)).toEqual([]);
    clock.advance(1_000);
    expect(await pull.receive("erp", 1)).toMatchObject([{ jobId: 1 }]);
  },
);
