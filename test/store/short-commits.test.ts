// Long work is cut into commits between which others get through.
import { describe, expect, onTestFinished, test } from "vitest";
import { openEngine } from "../../src/store/open.ts";
import { storeUnavailable } from "../../src/store/problems.ts";
import { createStore } from "../../src/store/store.ts";
import { TestClock } from "../support/clock.ts";
import { aJob, allJobs, anEvent, claim, completed, databases, decide } from "../support/stores.ts";

const IN_LANE = { subject: "row", version: null, values: null, loop: null, debounce: null, ordered: true };

describe.each(databases)("on $name", ({ place }) => {
  /** `beforeChange` is awaited before each transaction on the queue, and is given its number. */
  async function open(beforeChange = async (_number) => {}) {
    const engine = await openEngine({ ...place(), clock: new TestClock() });
    let changes = 0;
    const changeQueue = async (...args) => {
      await beforeChange(++changes);
      return engine.changeQueue(...args);
    };
    const store = createStore({ ...engine, changeQueue });
    onTestFinished(() => store.close());
    return { store, queue: store.queue };
  }

  async function deadLettersOfOneSubject(queue, count) {
    await queue.accept(
      Array.from({ length: count }, () => anEvent({ job: { defect: "It is unfit.", subject: IN_LANE } })),
    );
    return Array.from({ length: count }, (_, index) => index + 1);
  }

  test("a sender passes a batch for many routes, unless it has a later event of one of the batch's subjects", async () => {
    const { queue } = await open();
    const jobs = () => Array.from({ length: 100 }, (_, route) => aJob({ route: `route-${route}` }));
    const batch = Array.from({ length: 250 }, (_, index) => anEvent({ subject: `row ${index}`, jobs: jobs() }));
    const [large, [unrelated], [related]] = await Promise.all(
      [batch, [anEvent({ subject: "another" })], [anEvent({ subject: "row 249" })]].map((events) =>
        queue.accept(events),
      ),
    );

    expect(large.flatMap(({ fates }) => fates)).toEqual(Array(25_000).fill("queued"));
    expect(unrelated.seq).toBeLessThan(large.at(-1).seq);
    expect(related.seq).toBeGreaterThan(large.at(-1).seq);
  });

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
    for (const seq of [1, 2]) {
      const { jobs } = await claim(queue);
      expect(jobs).toMatchObject([{ eventSeq: seq }]);
      await queue.settle(completed(jobs[0]));
    }
  });

  test("a decision that was cut short says what it did, and a repeat of its request does only the rest", async () => {
    const { store, queue } = await open(async (number) => {
      if (number === 2) throw storeUnavailable("it was cut short");
    });
    const ids = await deadLettersOfOneSubject(queue, 700);
    const request = { lane: "row", requestId: "once" };
    await expect(decide(store, "reprocess", ids, request)).rejects.toMatchObject({ code: "store-unavailable" });
    expect(await store.history.audit.find(1)).toMatchObject({ count: 500 });

    // By now a job that it made is a dead letter again, and so is one that came later.
    await decide(store, "withdraw", [701]);
    await queue.accept([anEvent({ job: { defect: "It is unfit." } })]);
    const dead = (await allJobs(store, { state: "dead-lettered" })).map(({ id }) => id);
    expect(dead).toHaveLength(202);
    expect(await decide(store, "reprocess", dead, request)).toEqual({
      auditId: 1,
      count: 700,
      skipped: 0,
      repeated: true,
    });
    expect(await allJobs(store, { state: "dead-lettered" })).toHaveLength(2);
  });
});
