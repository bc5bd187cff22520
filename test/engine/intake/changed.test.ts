import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { BY_ACTOR, runRoute } from "./route.ts";

const LONG = "x".repeat(5_000);

describe.each(databases)("changed, on $name", (database) => {
  test("first sight fires, and then only a watched column that differs from its last value", async () => {
    const { resultsOf } = await runRoute(database, { changed: ["status", "owner"] });

    expect(await resultsOf({ status: "A" }, { status: "A", note: 1 })).toEqual(["job", "filtered"]);
    expect(await resultsOf({ status: "B" }, { status: "A" }, { owner: 1 })).toEqual(["job", "job", "job"]);
    expect(await resultsOf({ entityId: 8, status: "A" }, { entityId: 9 })).toEqual(["job", "job"]);
  });

  test("a deletion is a change, however its sender names it, and so is the subject's return", async () => {
    const { resultsOf } = await runRoute(database, { changed: "status" });
    await resultsOf({ status: "A" });
    for (const eventType of ["deleted", "orders/delete", "Microsoft.Storage.BlobDeleted"]) {
      const events = [{ eventType, status: "A" }, { eventType }, { status: "A" }];
      expect(await resultsOf(...events), eventType).toEqual(["job", "filtered", "job"]);
    }
    expect(await resultsOf({ eventType: "undelete", status: "A" })).toEqual(["filtered"]);
  });

  test("an absent column is unchanged and stays remembered, but null is a value", async () => {
    const { resultsOf } = await runRoute(database, { changed: "status" });
    const events = [{ status: "A" }, {}, { status: "A" }, { status: null }, { status: null }];
    expect(await resultsOf(...events)).toEqual(["job", "filtered", "filtered", "job", "filtered"]);
  });

  test("values are compared by what they are, not by how they are written", async () => {
    const { resultsOf } = await runRoute(database, { changed: "v" });
    const pairs = [
      ["1", "1.0", "filtered"],
      ["100", "1e2", "filtered"],
      ['{"a":1,"b":[2.0]}', '{"b":[2],"a":1}', "filtered"],
      ['"\\u0000\\ud800"', '"\\u0000\\ud800"', "filtered"],
      [`"${LONG}"`, `"${LONG}"`, "filtered"],
      [`"${LONG}a"`, `"${LONG}b"`, "job"],
      ['"\\ud800"', '"\\ud801"', "job"],
      ["1", '"1"', "job"],
      ["true", "1", "job"],
      ['"a"', '"A"', "job"],
      ["[1,2]", "[2,1]", "job"],
      ["9007199254740992", "9007199254740993", "job"],
      ["99999999999.0000000001", "99999999999.0000000002", "job"],
    ];
    for (const [before, after, expected] of pairs) {
      expect((await resultsOf(`"v": ${before}`, `"v": ${after}`))[1], after.slice(0, 40)).toBe(expected);
    }
  });

  test("a column is found in any case and along a path, and a cleared parent is a change", async () => {
    const { resultsOf } = await runRoute(database, { changed: "status/value" });
    const events = [{ Status: { Value: 1 } }, { status: { value: 1, id: 2 } }, { "status/value": 2 }, { status: null }];
    expect(await resultsOf(...events)).toEqual(["job", "filtered", "job", "job"]);
  });

  test.each(["__proto__", "constructor"])("a column may be named %s", async (name) => {
    const { resultsOf } = await runRoute(database, { changed: name });
    const events = ['"other": 1', ...[1, 1, 2].map((value) => `"${name}": ${value}`), '"other": 1'];
    expect(await resultsOf(...events)).toEqual(["job", "job", "filtered", "job", "filtered"]);
  });

  test("a filtered event teaches its values, so a change back from what the robot wrote fires", async () => {
    const { resultsOf } = await runRoute(database, { changed: "status", ignoreActors: "robot" }, BY_ACTOR);
    const events = [{ status: "A" }, { status: "B", by: "robot" }, { status: "B" }, { status: "A" }];
    expect(await resultsOf(...events)).toEqual(["job", "filtered", "filtered", "job"]);
  });

  test("an event whose key cannot be read teaches its values too", async () => {
    const { resultsOf } = await runRoute(database, { changed: "status", key: "@triggerBody()?['k']" });
    expect(await resultsOf({ status: "A", k: 1 }, { status: "B" }, { status: "A", k: 2 })).toEqual([
      "job",
      "invalid",
      "job",
    ]);
  });

  test("a repeated id, a repeated key and a stale version teach nothing", async () => {
    const route = { changed: "status", dropStale: true, key: "@triggerBody()?['k']" };
    const { resultsOf } = await runRoute(database, route, { id: "@triggerBody()?['id']" });
    await resultsOf({ id: "e", k: 1, version: 5, status: "A" });
    const ignored = [{ id: "e", k: 2 }, { k: 1 }, { k: 3, version: 4 }].map((event) => ({
      version: 5,
      ...event,
      status: "B",
    }));

    expect(await resultsOf(...ignored)).toEqual(["repeat", "duplicate", "filtered"]);
    expect(await resultsOf({ k: 4, version: 5, status: "A" }, { k: 5, version: 5, status: "B" })).toEqual([
      "filtered",
      "job",
    ]);
  });

  test("one change sent 30 times at once makes one job", async () => {
    const { service } = await runRoute(database, { changed: "status" });
    for (const status of ["A", "B"]) {
      await Promise.all(Array.from({ length: 30 }, () => service.send("in", { entityId: 7, status })));
    }
    expect(await service.jobs()).toHaveLength(2);
  });

  test("the events of one batch are judged in its order", async () => {
    const { service } = await runRoute(database, { changed: "status" }, { splitOn: "@triggerBody()" });
    await service.send(
      "in",
      [..."AABBA"].map((status, eventId) => ({ entityId: 7, eventId, status })),
    );
    expect((await service.jobs()).map((job) => job.eventId)).toEqual(["0", "2", "4"]);
  });
});
