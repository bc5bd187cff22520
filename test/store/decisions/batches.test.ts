// A large decision is cut into short commits, so that other commands get through between them.
import { describe, expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { openBackend } from "../../../src/store/open.ts";
import { storeUnavailable } from "../../../src/store/problems.ts";
import { createStore } from "../../../src/store/store.ts";
import { allJobs, anEvent, claim, completed, databases, decide } from "../../support/stores.ts";

const IN_LANE = { subject: "row", version: null, values: null, loop: null, debounce: null, ordered: true };

describe.each(databases)("on $name", ({ place }) => {
  /** `beforeChange` is awaited before each transaction on the queue, and is given its number. */
  async function open(beforeChange = async (_number) => {}) {
    const backend = await openBackend({ ...place(), clock: new VirtualClock() });
    let changes = 0;
    const changeQueue = async (...args) => {
      await beforeChange(++changes);
      return backend.changeQueue(...args);
    };
    const store = createStore({ ...backend, changeQueue });
    onTestFinished(() => store.close());
    return { store, queue: store.queue };
  }

  async function deadLettersOfOneSubject(queue, count) {
    await queue.accept(
      Array.from({ length: count }, () => anEvent({ job: { defect: "It is unfit.", subject: IN_LANE } })),
    );
    return Array.from({ length: count }, (_, index) => index + 1);
  }

  test("senders get through while a subject's dead letters are reprocessed, and those keep their order", async () => {
    const between = [];
    const { store, queue } = await open(async () => {
      between.push(...(await queue.accept([anEvent({ job: { route: "other" } })])));
    });
    const ids = await deadLettersOfOneSubject(queue, 1_200);

    expect(await decide(store, "reprocess", ids.toReversed(), { lane: "row" })).toMatchObject({
      count: 1_200,
      skipped: 0,
    });
    expect(between).toHaveLength(3);
    for (const { eventId } of (await allJobs(store)).slice(0, 2)) {
      const { jobs } = await claim(queue);
      expect(jobs).toMatchObject([{ event: { eventId } }]);
      await queue.settle(completed(jobs[0]));
    }
  });

  test.each([
    ["by any node", (store) => store.decisions.deadLetters.finish()],
    ["by a repeat of its request", (store, ids) => decide(store, "reprocess", ids, { requestId: "once" })],
  ])("a decision that was cut short is finished %s, with the jobs that its author saw", async (_, finish) => {
    const { store, queue } = await open(async (number) => {
      if (number === 2) throw storeUnavailable("it was cut short");
    });
    const ids = await deadLettersOfOneSubject(queue, 700);
    await expect(decide(store, "reprocess", ids, { requestId: "once" })).rejects.toMatchObject({
      code: "store-unavailable",
    });
    expect(await store.history.audit.find(1)).toMatchObject({ count: 500 });

    // By now one job that the decision made is a dead letter again, and so is a job that came later.
    await decide(store, "withdraw", [701]);
    await queue.accept([anEvent({ job: { defect: "It is unfit." } })]);
    const dead = (await allJobs(store, { state: "dead-lettered" })).map(({ id }) => id);
    await Promise.all([finish(store, dead), finish(store, dead)]);
    expect(await store.history.audit.find(1)).toMatchObject({ count: 700, skipped: 0 });
    expect(await allJobs(store, { state: "dead-lettered" })).toMatchObject([{ id: 701 }, { id: 1_201 }]);
  });
});
