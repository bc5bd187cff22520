import { describe, expect, onTestFinished, test, vi } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { LONG_TAIL, SearchIndexer } from "../../../src/operations/upkeep/search-indexer.ts";
import { ROWS_PER_STEP } from "../../../src/store/history/search.ts";
import { openBackend } from "../../../src/store/open.ts";
import { SEGMENT_SIZE } from "../../../src/store/schema/events.ts";
import { createStore } from "../../../src/store/store.ts";
import { allJobs, anEvent, claim, completed, databases, decide, rejected } from "../../support/stores.ts";

const many = (count, make = (_nth) => ({})) => Array.from({ length: count }, (_, nth) => anEvent(make(nth)));

describe.each(databases)("the search index on $name", ({ name, place }) => {
  async function open(where = place()) {
    const clock = new VirtualClock();
    const backend = await openBackend({ ...where, clock });
    const store = createStore(backend);
    onTestFinished(() => store.close());
    const entries = () => backend.sql.selectFrom("search_index").select(["kind", "name"]).orderBy("kind").execute();
    const indexAll = async () => {
      while (await store.history.index.extend(0));
    };
    const mark = async () => (await store.monitoring.marks.all()).get("indexed/events") ?? 0;
    return { store, queue: store.queue, clock, entries, indexAll, mark };
  }

  test("every reader finds the same before the mark, across it and beyond it", async () => {
    const { store, queue, indexAll } = await open();
    const named = (eventId, key) => anEvent({ eventId, subject: "order", correlationId: "batch", job: { key } });
    await queue.accept([named("first", "order:1"), ...many(SEGMENT_SIZE, () => ({ jobs: [] }))]);
    await queue.settle(rejected((await claim(queue)).jobs[0]));
    await indexAll();
    await queue.accept([named("second", "order:2"), named("first", "order:1"), named("third", "orders")]);
    await decide(store, "reprocess", [1]);
    const [second, repeat, third] = [SEGMENT_SIZE + 2, SEGMENT_SIZE + 3, SEGMENT_SIZE + 4];

    async function pagesOf(order) {
      const seqs = [];
      for (let after: number; after !== null; ) {
        const page = await store.history.events.list({ correlationId: "batch" }, { limit: 1, order, after });
        seqs.push(...page.items.map(({ seq }) => seq));
        after = page.next;
      }
      return seqs;
    }
    const jobsWith = async (filter) => (await allJobs(store, filter)).map(({ id }) => id);

    for (const change of [async () => {}, indexAll]) {
      await change();
      const found = await store.history.search.find(["order", "batch"], 10);
      expect(found).toMatchObject({ subject: [third, second, 1], correlationId: [third, second, 1] });
      expect(found.key.toSorted()).toEqual([1, 1, second]);
      expect((await store.history.search.find(["order"], 2)).subject).toEqual([third, second]);
      expect(await pagesOf("asc")).toEqual([1, second, repeat, third]);
      expect(await pagesOf("desc")).toEqual([third, repeat, second, 1]);
      expect(await jobsWith({ key: "order:1" })).toEqual([1, 4]);
      expect(await jobsWith({ correlationId: "batch" })).toEqual([1, 2, 3, 4]);
      expect(await jobsWith({ subject: "order", state: "queued" })).toEqual([2, 3, 4]);
      expect((await store.upkeep.erasures.find("order", undefined)).seqs).toEqual([1, second, repeat, third]);
      const since = await store.history.events.ofSubjectFrom("crm", "first", "order");
      expect(since.map(({ seq }) => seq)).toEqual([1, second, third]);
    }
  });

  test("a list whose filter few rows meet finds them across many reads, in both orders", async () => {
    const { store, queue } = await open();
    const rare = [1, 1_001, 1_002, 5_002, 5_003, 5_100];
    await queue.accept(many(5_100, (nth) => ({ subject: "common", source: rare.includes(nth + 1) ? "rare" : "crm" })));
    for (const order of ["asc", "desc"] as const) {
      const expected = order === "asc" ? rare : rare.toReversed();
      const page = { limit: 10, order };
      expect((await store.history.events.list({ source: "rare" }, page)).items.map(({ seq }) => seq)).toEqual(expected);
      for (const filter of [{}, { route: "erp" }, { subject: "common" }]) {
        const { items } = await store.history.jobs.list({ ...filter, source: "rare" }, page);
        expect(items.map(({ id }) => id)).toEqual(expected);
      }
    }
    expect((await store.upkeep.erasures.find("common", "rare")).seqs).toEqual(rare);
  });

  test("retention takes the names of what it removes, and no others", async () => {
    const { store, queue, clock, entries, indexAll } = await open();
    const named = (word) => anEvent({ subject: word, correlationId: word, job: { key: word } });
    await queue.accept([named("gone"), named("kept")]);
    await queue.settle(completed((await claim(queue)).jobs[0]));
    await indexAll();
    await store.upkeep.retention.history({ now: clock.now() + 1, cutoff: clock.now() }, () => 0);
    expect(await entries()).toEqual(["correlation_id", "key", "subject"].map((kind) => ({ kind, name: "kept" })));
  });

  if (name === "PostgreSQL")
    test("nodes that index at the same time enter each name once", async () => {
      const where = place();
      const nodes = [await open(where), await open(where)];
      await nodes[0].queue.accept(many(ROWS_PER_STEP + 10, () => ({ jobs: [] })));
      await Promise.all(nodes.map(({ indexAll }) => indexAll()));
      expect(await nodes[0].entries()).toHaveLength(ROWS_PER_STEP + 10);
    });

  if (name === "SQLite")
    test("load is indexed only past a long tail, and the rest once it is over", async () => {
      const { store, queue, clock, mark } = await open();
      const indexer = new SearchIndexer({ store, clock, log: console });
      const extend = vi.spyOn(store.history.index, "extend");
      async function aSecondWith(count) {
        if (count > 0) await queue.accept(many(count, () => ({ jobs: [] })));
        for (let nth = 0; nth < count; nth++) indexer.eventStored();
        clock.advance(1_000);
        await expect.poll(() => extend.mock.settledResults.at(-1)).toEqual({ type: "fulfilled", value: false });
        return mark();
      }

      expect(await aSecondWith(30_000)).toBe(0);
      expect(await aSecondWith(LONG_TAIL - 29_000)).toBe(ROWS_PER_STEP);
      expect(await aSecondWith(0)).toBe(LONG_TAIL + 1_000);
      expect(clock.nextTimerInMs).toBeUndefined();
    });
});
