import { describe, expect, test } from "vitest";
import { NO_ROUTE_TALLY } from "../../src/store/monitoring/tallies.ts";
import { runScene } from "../e2e/flow-calls/fixture.ts";
import { databases, openTestStore } from "../support/stores.ts";
import { scrape } from "./metrics/scrape.ts";
import { withScriptedTarget } from "./scripted-target.ts";

const HOUR = 3_600_000;
const NO_CHANNEL = { kind: "signal", needsAction: true };

describe.each(databases)("on $name", (database) => {
  test("the overview says what needs action, and says how each route stands", async () => {
    const { play, get, api, send, clock, sink } = await withScriptedTarget(database.place(), { review: "1h" });
    expect(await get("/overview")).toMatchObject({
      concerns: [NO_CHANNEL],
      sources: [{ name: "in", lastEventAt: null }],
    });
    await play({}, { status: 400 }, { status: 504 });
    await api("/routes/out/pause", { reason: "Maintenance." });
    await send("in", { status: 200 });
    clock.advance(HOUR);

    await expect
      .poll(() => get("/overview"))
      .toMatchObject({
        concerns: [
          NO_CHANNEL,
          { needsAction: true, text: "out is paused by an operator, with 1 job queued. Maintenance." },
          {
            text: expect.stringMatching(
              /^out has 1 dead letter with the reason outcome-unknown.*may have taken effect/,
            ),
          },
          { needsAction: true, text: "out has 1 dead letter with the reason rejected. The review is overdue." },
        ],
        sources: [{ lastEventAt: expect.any(String) }],
        routes: [
          {
            jobs: { completed: 1, queued: 1, "dead-lettered": 2 },
            oldestQueuedAt: "2026-01-01T00:00:00.000Z",
            lastSuccessAt: expect.any(String),
            settings: { target: { type: "http", origin: sink.url } },
          },
        ],
      });
  });

  test("a paused route's probes do not count as first attempts", async () => {
    const { send, sink, get, clock } = await withScriptedTarget(database.place());
    await send("in", { status: 401 });
    await expect.poll(() => clock.advance(1_000) ?? sink.calls.length).toBeGreaterThan(3);
    const { points } = await get("/activity");
    expect(points.filter(({ starts }) => starts > 0)).toMatchObject([{ starts: 1 }]);
  });

  test("activity counts each thing in its minute and its hour, and outlasts a restart", async () => {
    const route = { when: "@not(equals(triggerBody()?['status'], 0))", key: "@triggerBody()?['key']" };
    const { play, get, send, clock, restart } = await withScriptedTarget(database.place(), route);
    await play({ eventId: "a", key: 1 }, { eventId: "a", key: 1 }, { key: 1 }, { status: 0 }, { key: 2, status: 400 });
    await send("in", "{");
    clock.advance(1_000);
    const first = { accepted: 4, duplicates: 1, refused: 1, jobs: 2, filtered: 1, duplicateKeys: 1, deadLettered: 1 };
    await expect.poll(async () => (await get("/activity")).points.at(-1)).toMatchObject({ ...first, completed: 1 });
    clock.advance(120_000);
    await play({ key: 3 });
    const { api } = await restart();

    const { points, stepMs } = (await api("/activity?route=out")).body;
    expect([points.length, stepMs]).toEqual([60, 60_000]);
    expect(points.slice(-3)).toMatchObject([first, { accepted: 0, delayMs: null }, { accepted: 1, completed: 1 }]);
    expect((await api("/activity?range=30d")).body).toMatchObject({
      sources: [{ name: "in", accepted: 5 }],
      routes: [{ name: "out", jobs: 3, completed: 2, delayMs: 0 }],
    });
    expect((await api("/activity?route=other")).body.points.at(-1)).toMatchObject({ accepted: 0, completed: 0 });
    expect(await api("/activity?range=1y")).toMatchObject({ status: 400 });
  });

  test("a job that an operator confirms or withdraws has the same count in the routes, the activity and the metrics", async () => {
    const fixture = await withScriptedTarget(database.place());
    const { play, get, api, send, clock } = fixture;
    await play({}, { status: 504 });
    const confirmation = { filter: { reason: "outcome-unknown" }, reason: "It was posted", requestId: "r-1" };
    for (const repeated of [false, true]) {
      expect((await api("/dead-letters/confirm", confirmation)).body).toMatchObject({ count: 1, repeated });
    }
    await api("/routes/out/pause", { reason: "Maintenance" });
    await send("in", { status: 200 });
    await api("/jobs/withdraw", { filter: { route: "out" }, reason: "Not wanted" });
    clock.advance(1_000);

    expect((await get("/routes")).items).toMatchObject([{ jobs: { completed: 2, "dead-lettered": 1 } }]);
    await expect.poll(() => get("/activity")).toMatchObject({ routes: [{ completed: 2, deadLettered: 2 }] });
    expect((await scrape(fixture)).samples).toMatchObject({
      "onceflow_jobs_completed_total route=out": 2,
      "onceflow_jobs_dead_lettered_total reason=withdrawn route=out": 1,
    });
  });

  test("tallies add up, keep the highest of a maximum, and are forgotten by their step", async () => {
    const { store, clock } = await openTestStore(database.place());
    const since = clock.now();
    const add = (name, tally) =>
      store.monitoring.tallies.add({ sources: new Map(), routes: new Map([[name, { ...NO_ROUTE_TALLY, ...tally }]]) });
    await Promise.all([add("a", { jobs: 2, max_backlog: 9 }), add("a", { jobs: 3, max_backlog: 4 })]);
    await add("b", { jobs: 1, max_backlog: 1 });
    const series = async (step) => [...(await store.monitoring.tallies.series({ step, since }, {})).routes.values()];
    expect(await series(60_000)).toMatchObject([{ jobs: 6, max_backlog: 10 }]);

    clock.advance(26 * HOUR);
    await store.monitoring.tallies.forgetOld();
    expect([await series(60_000), await series(HOUR)]).toMatchObject([[], [{ jobs: 6 }]]);
  });
});

test("a disk with too little room is the first concern", async () => {
  const { api } = await runScene({
    sources: { in: { type: "api" } },
    routes: { out: { source: "in", target: { type: "pull" } } },
    limits: { minFreeDisk: "900000GB" },
  });
  expect((await api("/overview")).body.concerns).toMatchObject([{ kind: "disk", needsAction: true }, NO_CHANNEL]);
});
