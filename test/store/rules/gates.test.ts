import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  allJobs,
  anEvent,
  claim,
  completed,
  databases,
  decide,
  inDoubt,
  openTestStore,
  rejected,
  retried,
} from "../../support/stores.ts";

const OFF = { subject: "7", version: null, values: null, loop: null, debounce: null, ordered: false };
const about = (check, job) => anEvent({ job: { subject: { ...OFF, ...check }, ...job } });

/** Accepts the events in one commit, and says what became of each. */
async function resultsOf({ store, queue }, events) {
  const acceptances = await queue.accept(events);
  const fateOf = async ({ seq, firstCorrelationId }) => {
    const [[verdict], [job]] = await Promise.all([
      store.history.events.verdicts(seq),
      allJobs(store, { eventSeq: seq }),
    ]);
    return firstCorrelationId ? "repeat" : (verdict?.verdict ?? job.reason ?? job.state);
  };
  return Promise.all(acceptances.map(fateOf));
}

describe.each(databases)("gates that remember, on $name", ({ place }) => {
  const open = () => openTestStore(place());

  test("last values learn from a filtered event, but not from a stale or duplicate one", async () => {
    const status = (value, version, job) => about({ values: { status: value }, version }, job);
    const first = status("a", "n1", { key: "k" });
    const events = [
      [first, "queued"],
      [status("b", "n3", { filtered: "An echo." }), "filtered"],
      [status("c", "n2"), "filtered"],
      [status("c", "n4", { key: "k" }), "duplicate"],
      [first, "repeat"],
      [status("b", "n3"), "filtered"],
      [about({ values: {} }), "filtered"],
      [status("c", "n3"), "queued"],
      [status("d", "t0"), "invalid"],
    ];
    expect(
      await resultsOf(
        await open(),
        events.map(([event]) => event),
      ),
    ).toEqual(events.map(([, disposition]) => disposition));
  });

  test("the loop breaker caps a subject's jobs in any period, and no other subject's", async () => {
    const opened = await open();
    const loop = { limit: 2, perMs: 1_000 };
    expect(await resultsOf(opened, [about({ loop })])).toEqual(["queued"]);
    opened.clock.advance(999);
    expect(await resultsOf(opened, [about({ loop }), about({ loop }), about({ loop, subject: "8" })])).toEqual([
      "queued",
      "loop",
      "queued",
    ]);
    opened.clock.advance(1);
    expect(await resultsOf(opened, [about({ loop }), about({ loop })])).toEqual(["queued", "loop"]);
  });

  test("a delay does not put a debounced job off for ever", async () => {
    const { store, queue, clock } = await open();
    for (let n = 0; n < 4; n++) {
      await queue.accept([about({ debounce: { waitMs: 100, maxWaitMs: 200 } }, { delayMs: 80 })]);
      clock.advance(60);
    }
    expect(await allJobs(store, { state: "queued" })).toMatchObject([{ dueAt: clock.now() - 40 }]);
  });

  test("debounce supersedes untried jobs and frees their keys, up to its longest wait", async () => {
    const opened = await open();
    const { store, queue, clock } = opened;
    const debounce = { waitMs: 100, maxWaitMs: 250 };
    for (const key of ["a", "b", "a"]) {
      await queue.accept([about({ debounce, loop: { limit: 1, perMs: 200 } }, { key })]);
      clock.advance(90);
    }
    await queue.accept([about({ debounce })]);
    expect((await claim(queue)).jobs).toHaveLength(1);
    expect((await allJobs(store)).map((job) => job.state)).toEqual([
      "superseded",
      "superseded",
      "processing",
      "queued",
    ]);
    expect((await claim(queue, { recover: false })).wakeInMs).toBe(100);
  });
});

describe.each(databases)("ordered jobs on $name", ({ place }) => {
  async function withLane(length) {
    const opened = await openTestStore(place());
    await opened.queue.accept(Array.from({ length }, (_, n) => about({ ordered: true }, { priority: n })));
    const next = async () => (await claim(opened.queue, { recover: false })).jobs;
    return { ...opened, next, nextIds: async () => (await next()).map((job) => job.jobId) };
  }

  test("a retrying job holds its subject's place, and no other subject's", async () => {
    const { queue, clock, next, nextIds } = await withLane(2);
    await queue.settle(retried((await next())[0], 100));
    await queue.accept([about({ ordered: true, subject: "8" })]);
    expect(await nextIds()).toEqual([3]);
    clock.advance(100);
    await queue.settle(completed((await next())[0]));
    expect(await nextIds()).toEqual([2]);
  });

  test("a dead letter frees its place, but an unknown outcome holds it, and hands it on when reprocessed", async () => {
    const { store, queue, next, nextIds } = await withLane(3);
    await queue.settle(rejected((await next())[0]));
    await queue.settle(inDoubt((await next())[0]));
    expect(await nextIds()).toEqual([]);
    await decide(store, "reprocess", [2], { lane: "7" });
    const [again] = await next();
    await queue.settle(inDoubt(again));
    await decide(store, "confirm", [again.jobId]);
    expect([again.jobId, await nextIds()]).toEqual([4, [3]]);
  });

  test("dead letters are reprocessed in order, unless a later job has run", async () => {
    const { store, queue, next, nextIds } = await withLane(3);
    await queue.settle(rejected((await next())[0]));
    await queue.settle(rejected((await next())[0]));
    expect(await decide(store, "reprocess", [2, 1], { lane: "7" })).toMatchObject({ count: 2 });
    const [first] = await next();
    await queue.settle(rejected(first));
    await queue.settle(completed((await next())[0]));

    expect(await store.history.jobs.find(first.jobId)).toMatchObject({ requeuedFrom: 1 });
    expect(await decide(store, "reprocess", [first.jobId], { lane: "7" })).toMatchObject({ skipped: 1 });
    const [last] = await next();
    expect(await decide(store, "reprocess", [first.jobId], { lane: "7", force: true })).toMatchObject({ count: 1 });
    expect(await nextIds()).toEqual([]);
    await queue.settle(completed(last));
    expect(await nextIds()).toHaveLength(1);
  });
});

test.skipIf(databases.length < 2)("both stores make the same of any history", async () => {
  const stores = await Promise.all(databases.map(({ place }) => openTestStore(place())));
  const maybe = (arbitrary, nil = null) => fc.option(arbitrary, { nil, freq: 2 });
  const events = fc.record({
    check: fc.record({
      subject: fc.constantFrom("7", "8"),
      version: maybe(fc.constantFrom("n1", "n2", "n3", "t1")),
      values: maybe(fc.dictionary(fc.constantFrom("a", "b"), fc.constantFrom("1", "2"), { noNullPrototype: true })),
      loop: fc.constant({ limit: 3, perMs: 200 }),
      debounce: maybe(fc.constant({ waitMs: 60, maxWaitMs: 100 })),
      ordered: fc.boolean(),
    }),
    job: fc.record({
      key: maybe(fc.constantFrom("k", "l", "m"), undefined),
      replaces: fc.boolean(),
      ttlMs: maybe(fc.constant(150)),
    }),
  });
  const rounds = fc.record({
    events: fc.array(events, { maxLength: 4 }),
    ending: fc.constantFrom(completed, rejected, inDoubt),
  });
  let run = 0;
  const property = fc.asyncProperty(fc.array(rounds, { minLength: 6, maxLength: 6 }), async (history) => {
    const route = `route-${run++}`;
    const [one, other] = await Promise.all(
      stores.map(async ({ store, queue, clock }) => {
        const wakes = [];
        for (const { events, ending } of history) {
          await queue.accept(
            events.map(({ check, job }) => about(check, { ...job, key: job.key ?? undefined, route })),
          );
          clock.advance(50);
          const { jobs, wakeInMs } = await claim(queue, { route, spacingMs: 30, budget: 5 });
          for (const job of jobs) await queue.settle(ending(job));
          wakes.push(wakeInMs);
        }
        return [
          wakes,
          (await allJobs(store, { route })).map(({ state, reason, key, dueAt }) => [state, reason, key, dueAt]),
        ];
      }),
    );
    expect(other).toEqual(one);
  });
  await fc.assert(property, { numRuns: 40 });
});
