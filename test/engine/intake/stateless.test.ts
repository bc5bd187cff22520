import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { BY_ACTOR, runRoute } from "./route.ts";

const ROBOT = "5d0c7c1e-9a3b-4f6e-8b21-0a1b2c3d4e5f";

describe.each(databases)("on $name", (database) => {
  test("an ignored actor is known in any case, with or without a GUID's braces, and as a number", async () => {
    const { resultsOf } = await runRoute(database, { ignoreActors: [ROBOT, "Robot@Example.com", 12] }, BY_ACTOR);
    const ignored = [ROBOT, `{${ROBOT.toUpperCase()}}`, "robot@example.COM", 12].map((by) => ({ by }));

    expect(await resultsOf(...ignored)).toEqual(Array(4).fill("filtered"));
    expect(await resultsOf({ by: "ada@example.com" }, { by: 120 }, {})).toEqual(["job", "job", "job"]);
  });

  test("a row filter lets through only the rows that meet it, and parks one that it cannot judge", async () => {
    const { resultsOf } = await runRoute(database, { filter: "statecode eq 0 and startswith(name,'ac')" });
    const rows = [{ statecode: 0, name: "Acme" }, { statecode: 1, name: "Acme" }, {}, { statecode: "open" }];
    expect(await resultsOf(...rows)).toEqual(["job", "filtered", "filtered", "invalid"]);
  });

  test("a corrected dead letter still has to pass the filter and the list of actors", async () => {
    const { service, resultsOf } = await runRoute(database, { filter: "total gt 5", ignoreActors: "robot" }, BY_ACTOR);
    await resultsOf({ total: true });
    const [{ id }] = await service.jobs();
    const correct = async (body) =>
      (await service.api("/dead-letters/reprocess", { filter: { ids: [id] }, reason: "Fixed", body })).body.count;

    expect(await correct({ total: 1 })).toBe(0);
    expect(await correct({ total: 9, by: "Robot" })).toBe(0);
    expect(await correct({ total: 9 })).toBe(1);
  });

  test("no verdict, dead letter or log line holds a value from the body", async () => {
    const route = { ignoreActors: "q7q7-robot", filter: "total gt 5", changed: "status" };
    const { service, resultsOf } = await runRoute(database, route, BY_ACTOR);
    const row = { total: 9, status: "Q7Q7" };
    await resultsOf({ by: "q7q7-robot" }, { total: "Q7Q7" }, { ...row, total: 1 }, row);

    const events = await service.list("/events");
    const details = await Promise.all(events.map(async ({ seq }) => (await service.api(`/events/${seq}`)).body));
    const said = details.flatMap(({ jobs, verdicts }) => [...jobs, ...verdicts].map(({ detail }) => detail));
    expect(said).toHaveLength(4);
    expect(JSON.stringify([said, service.logs])).not.toMatch(/q7q7/i);
  });

  test.each([
    { changed: "a" },
    { dropStale: true },
    { debounce: "1s" },
    { ordered: true },
    { loop: { limit: 1, per: "1s" } },
  ])("with %j, an event with no subject is invalid unless it is filtered anyway", async (gate) => {
    const { resultsOf } = await runRoute(database, { ...gate, filter: "wanted eq true" });
    expect(await resultsOf({ entityId: null, wanted: true }, { entityId: null })).toEqual(["invalid", "filtered"]);
  });
});
