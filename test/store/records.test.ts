import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allJobs, anEvent, aRequeue, claim, completed, databases, openTestStore, rejected } from "../support/stores.ts";

describe.each(databases)("records on $name", ({ place }) => {
  async function withJobsInManyStates() {
    const { store, queue } = await openTestStore(place());
    const routes = ["erp", "mail", "erp-2"];
    await queue.accept(
      Array.from({ length: 60 }, (_, n) =>
        anEvent({ type: `t${n % 2}`, job: { route: routes[n % 3], key: `k${n % 31}` } }),
      ),
    );
    for (const route of routes) {
      const { jobs } = await claim(queue, { route, concurrency: 12 });
      await Promise.all(jobs.slice(2).map((job, n) => queue.settle(n % 3 ? completed(job) : rejected(job))));
    }
    return { store, everything: await allJobs(store) };
  }

  test("pages of any size, order and filter hold each matching job once", async () => {
    const { store, everything } = await withJobsInManyStates();
    const filters = fc.record(
      {
        route: fc.constantFrom("erp", "mail", "none"),
        state: fc.constantFrom("queued", "processing", "completed", "dead-lettered", "discarded"),
        type: fc.constantFrom("t0", "t1"),
        key: fc.constantFrom("k1", "k30"),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(
      filters,
      fc.integer({ min: 1, max: 25 }),
      fc.boolean(),
      async (filter, limit, asc) => {
        const seen = [];
        for (let after; after !== null; ) {
          const page = await store.history.jobs.list(filter, { limit, order: asc ? "asc" : "desc", after });
          seen.push(...page.items);
          after = page.next;
        }
        const matching = everything.filter((job) =>
          Object.entries(filter).every(([name, value]) => job[name] === value),
        );
        expect(seen).toEqual(asc ? matching : matching.toReversed());
      },
    );
    await fc.assert(property);
  });

  test("the counters agree with the jobs", async () => {
    const { store, everything } = await withJobsInManyStates();
    const counts = await store.control.routes.counts();
    expect(counts).toHaveLength(12);
    for (const { route, state, count } of counts) {
      expect(count).toBe(everything.filter((job) => job.route === route && job.state === state).length);
    }
  });

  test("a duty has one holder until its lease runs out", async () => {
    const { store, clock } = await openTestStore(place());
    const racing = await Promise.all(["a", "b", "c"].map((node) => store.control.duties.hold("sweep", node, 1_000)));
    expect(racing.filter(Boolean)).toHaveLength(1);
    const holder = "abc"[racing.indexOf(true)];

    clock.advance(999);
    expect(await store.control.duties.hold("sweep", holder, 1_000)).toBe(true);
    clock.advance(999);
    expect(await store.control.duties.hold("sweep", "d", 1_000)).toBe(false);
    clock.advance(1);
    expect([
      await store.control.duties.hold("sweep", "d", 1_000),
      await store.control.duties.hold("sweep", holder, 1),
    ]).toEqual([true, false]);
  });

  test("an excerpt that no text column can hold does not keep an outcome from being recorded", async () => {
    const { store, queue } = await openTestStore(place());
    await queue.accept([anEvent()]);
    const [job] = (await claim(queue)).jobs;
    const outcome = { kind: "done", detail: "\\u0000", excerpt: "a\0b\ud800" };
    expect(await queue.settle({ ...completed(job), outcome })).toBe("settled");
    expect(await store.history.jobs.attempts(job.jobId)).toMatchObject([{ detail: "\\u0000" }]);
  });

  test("racing decisions on one dead letter make one new job", async () => {
    const { store, everything } = await withJobsInManyStates();
    const { id: jobId, route } = everything.find((job) => job.state === "dead-lettered");
    const requeue = aRequeue();
    const decision = { action: "reprocess", actor: "a", reason: "r", selection: "{}", requestDigest: "d" };
    const decide = (requestId) =>
      store.decisions.deadLetters.record({
        ...decision,
        requestId,
        items: [{ jobId, route, requeue }],
        correctedBody: null,
      });

    const results = await Promise.all([decide("x"), decide("x"), decide(null), decide("y")]);
    expect(results.filter((result) => result.count === 1 && !result.repeated)).toHaveLength(1);
    expect(results.filter((result) => result.repeated)).toHaveLength(1);
    expect(await allJobs(store)).toHaveLength(everything.length + 1);
  });
});
