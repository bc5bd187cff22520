import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { runRoute } from "./route.ts";

const statesOf = async (service) => (await service.jobs()).map((job) => job.state);

describe.each(databases)("debounce, on $name", (database) => {
  test("of a burst only the last event runs, and another subject's is left alone", async () => {
    const { service, resultsOf, untilCalls, delivered } = await runRoute(database, { debounce: "2s" });
    await resultsOf({ n: 1 }, { n: 2, entityId: 8 }, { n: 3 }, { n: 4 });
    expect(await statesOf(service)).toEqual(["superseded", "queued", "superseded", "queued"]);

    await untilCalls(2);
    expect(delivered("n").sort()).toEqual([2, 4]);
  });

  test("each event restarts the wait, but never past the longest", async () => {
    const { service, clock, resultsOf } = await runRoute(database, { debounce: { wait: "10s", maxWait: "20s" } });
    const start = clock.now();
    const dueAfter = [];
    for (const gap of [0, 6_000, 6_000, 6_000]) {
      clock.jump(gap);
      await resultsOf({});
      dueAfter.push(Date.parse((await service.jobs()).at(-1).dueAt) - start);
    }
    expect(dueAfter).toEqual([10_000, 16_000, 20_000, 20_000]);
  });

  test("a job that has been attempted is not superseded", async () => {
    const { service, sink, resultsOf, untilCalls } = await runRoute(database, {
      debounce: "1s",
      retry: { delay: "10m" },
    });
    sink.answer = () => 423;
    await resultsOf({});
    await untilCalls(1);
    await expect.poll(() => service.jobs()).toMatchObject([{ state: "queued", attempts: 1 }]);

    await resultsOf({});
    expect(await statesOf(service)).toEqual(["queued", "queued"]);
  });

  test("a superseded job frees its key", async () => {
    const { resultsOf } = await runRoute(database, { debounce: "1m", key: "@triggerBody()?['status']" });
    expect(await resultsOf(...[..."ABAA"].map((status) => ({ status })))).toEqual(["job", "job", "job", "duplicate"]);
  });

  test("an event that is filtered or unchanged leaves the waiting job in place", async () => {
    const { service, resultsOf } = await runRoute(database, {
      debounce: "1m",
      changed: "status",
      filter: "skip ne true",
    });
    await resultsOf({ status: "A" }, { status: "A" }, { status: "B", skip: true });
    expect(await statesOf(service)).toEqual(["queued"]);
  });

  test("30 events at once leave one job queued", async () => {
    const { service } = await runRoute(database, { debounce: "1m" });
    await Promise.all(Array.from({ length: 30 }, () => service.send("in", { entityId: 7 })));
    expect(await statesOf(service)).toEqual([...Array(29).fill("superseded"), "queued"]);
  });
});
