import { describe, expect, onTestFinished, test } from "vitest";
import { Worker } from "../../../src/engine/worker/worker.ts";
import { anEvent, databases, openTestStore } from "../../support/stores.ts";

const quiet = { info() {}, warn() {}, error() {} };

describe.each(databases)("two workers at a reload, on $name", ({ place }) => {
  test("the new one at once starts a job that the old one claimed as it stopped", async () => {
    const { store, queue, clock } = await openTestStore(place());
    const callers = [];
    const start = (name) => {
      const deliver = async () => {
        callers.push(name);
        return { kind: "done", detail: "It was done." };
      };
      const target = { idempotent: false, deliver, close: async () => {} };
      const retry = { attempts: 1, delayMs: 10, maxDelayMs: 10 };
      const routes = [{ name: "erp", target, retry, concurrency: 1, timeoutMs: 1_000, deadlineMs: 60_000 }];
      const { pauses } = store.control;
      const worker = new Worker({ queue, routes, pauses, clock, log: quiet, random: () => 0, hasPeers: false });
      worker.start();
      return worker;
    };
    const [old, next] = [start("old"), start("new")];
    onTestFinished(() => next.stop(0));
    // By the time that this listener is called, both workers have added their claims to the commit.
    const stopped = new Promise((resolve) => {
      const endWatch = queue.watch(() => {
        endWatch();
        resolve(old.stop(1_000));
      });
    });
    await Promise.all([queue.accept([anEvent()]), stopped]);

    await expect.poll(() => callers).toEqual(["new"]);
  });
});
