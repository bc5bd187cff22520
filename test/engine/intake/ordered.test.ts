import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { runRoute } from "./route.ts";

const failing = (name, status) => (call) => (JSON.parse(call.text).name === name ? status : 200);
const named = (...names) => names.map((name) => ({ entityId: name[0], name }));

describe.each(databases)("ordered, on $name", (database) => {
  test("a retrying job holds up its own subject's next job, and no other subject", async () => {
    const route = { ordered: true, concurrency: 5, retry: { delay: "2s" } };
    const { service, sink, resultsOf, untilCalls, delivered } = await runRoute(database, route);
    sink.answer = failing("K1", 503);
    await resultsOf(...named("K1", "K2", "L1"));
    await expect
      .poll(() => service.jobs())
      .toMatchObject([{ state: "queued", attempts: 1 }, { state: "queued", attempts: 0 }, { state: "completed" }]);

    sink.answer = () => 200;
    await untilCalls(4);
    expect(delivered("name").filter((name) => name !== "L1")).toEqual(["K1", "K1", "K2"]);
  });

  test("a dead letter frees its subject", async () => {
    const { service, sink, resultsOf } = await runRoute(database, { ordered: true });
    sink.answer = failing("K1", 403);
    await resultsOf(...named("K1", "K2"));
    await expect.poll(() => service.jobs()).toMatchObject([{ reason: "rejected" }, { state: "completed" }]);
  });

  test("a withdrawn job frees its subject, and runs only if it is reprocessed", async () => {
    const route = { ordered: true, key: "@triggerBody()?['name']" };
    const { service, resultsOf, untilCalls, delivered } = await runRoute(database, route);
    const order = async (path, more) => (await service.api(path, { reason: "Wrong import", ...more })).body;
    await order("/routes/out/pause");
    await resultsOf(...named("K1", "K2"));
    expect(await order("/jobs/withdraw", { filter: { key: "K1" } })).toMatchObject({ count: 1, skipped: 0 });
    await order("/routes/out/resume");
    await expect.poll(() => service.jobs()).toMatchObject([{ reason: "withdrawn" }, { state: "completed" }]);
    expect(await order("/jobs/withdraw", { filter: {} })).toMatchObject({ count: 0 });

    await order("/dead-letters/reprocess", { filter: { reason: "withdrawn" }, force: true });
    await untilCalls(2);
    expect(delivered("name")).toEqual(["K2", "K1"]);
  });

  test("an unknown outcome holds its subject until a person decides", async () => {
    const { service, sink, resultsOf } = await runRoute(database, { ordered: true });
    sink.answer = failing("K1", 504);
    await resultsOf(...named("K1", "K2"));
    await expect.poll(() => service.jobs({ reason: "outcome-unknown" })).toHaveLength(1);
    await resultsOf(...named("L1"));
    await expect.poll(() => service.jobs()).toMatchObject([{}, { attempts: 0 }, { state: "completed" }]);

    const [{ id }] = await service.jobs();
    await service.api("/dead-letters/confirm", { filter: { ids: [id] }, reason: "The run succeeded" });
    await expect.poll(() => service.jobs({ state: "completed" })).toHaveLength(3);
  });

  test("a higher priority does not overtake within a subject", async () => {
    const route = { ordered: true, delay: "1s", priority: "@triggerBody()?['n']" };
    const { resultsOf, untilCalls, delivered } = await runRoute(database, route);
    await resultsOf({ n: 1 }, { n: 2 }, { n: 3 });
    await untilCalls(3);
    expect(delivered("n")).toEqual([1, 2, 3]);
  });

  test("racing events of one subject run one at a time, in the order of their jobs", async () => {
    const { service, sink, delivered } = await runRoute(database, { ordered: true });
    sink.answer = () => new Promise((resolve) => setImmediate(resolve, 200));
    await Promise.all(Array.from({ length: 25 }, (_, n) => service.send("in", { entityId: 7, eventId: `e-${n}` })));
    await service.idle();

    expect(delivered("eventId")).toEqual((await service.jobs()).map((job) => job.eventId));
    expect(sink.mostAtOnce).toBe(1);
  });
});
